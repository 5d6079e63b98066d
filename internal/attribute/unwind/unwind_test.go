package unwind

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/hotlens/hotlens/internal/objfile"
	"github.com/hotlens/hotlens/internal/objfile/formats"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// A capture is what testdata/arm64.c wrote.
type capture struct {
	registers Registers
	stack     StackCopy
	frames    []uint64 // innermost first
}

func readCapture(t testing.TB, name string) capture {
	var out struct {
		Registers [maxColumns]uint64
		VG, Count uint64
		Frames    [16]uint64
	}
	data := toolchain.ReadFile(t, "testdata/"+name+".capture")
	n, err := binary.Decode(data, binary.LittleEndian, &out)
	if err != nil {
		t.Fatal(err)
	}
	registers := FromPerf(objfile.ARM64, PerfMask(objfile.ARM64)|1<<registerVG, append(out.Registers[:], out.VG))
	c := capture{registers, StackCopy{registers.SP(), data[n:]}, out.Frames[:out.Count]}
	slices.Reverse(c.frames)
	return c
}

// unwind unwinds a capture of a program that is linked for a fixed address.
func (c capture) unwind(image []byte) ([]uint64, End) {
	file, err := formats.Parse(objfile.FromMemory(image))
	if err != nil {
		return nil, NoBinary
	}
	module := NewModule(file, nil)
	return Stack(nil, &c.registers, &c.stack, func(address uint64) (*Module, uint64, bool) {
		for _, s := range file.Header().CodeSegments {
			if address-s.Address < s.Size {
				return module, address - s.Address + s.Offset, true
			}
		}
		return nil, 0, false
	})
}

func TestARM64StacksAreThoseThatTheProgramSaw(t *testing.T) {
	for _, name := range []string{"arm64", "arm64-no-cfi"} {
		c := readCapture(t, name)
		if name == "arm64-no-cfi" { // the frame pointer that the kernel saves for a signal leads past the interrupted function
			c.frames = slices.Delete(c.frames, 3, 4)
		}
		if frames, end := c.unwind(toolchain.ReadFile(t, "testdata/"+name)); !slices.Equal(frames, c.frames) || end != Complete {
			t.Errorf("%s: got %x with end %d, want %x", name, frames, end, c.frames)
		}
	}
}

func TestACutCopyGivesTheInnerFramesAndSaysSo(t *testing.T) {
	image, whole := toolchain.ReadFile(t, "testdata/arm64"), readCapture(t, "arm64")
	lengths := map[int]bool{}
	for size := 0; size < len(whole.stack.Data); size += wordSize {
		c := whole
		c.stack.Data = c.stack.Data[:size]
		frames, end := c.unwind(image)
		if !slices.Equal(frames, c.frames[:len(frames)]) || len(frames) < len(c.frames) && end != StackCut {
			t.Fatalf("with %d bytes: got %x with end %d, want a part of %x", size, frames, end, c.frames)
		}
		lengths[len(frames)] = true
	}
	if len(lengths) < 4 {
		t.Errorf("the cuts gave stacks of only these lengths: %v", lengths)
	}
}

func TestDamagedCFIEndsAStack(t *testing.T) {
	image, c := toolchain.ReadFile(t, "testdata/arm64"), readCapture(t, "arm64")
	file, err := formats.Parse(objfile.FromMemory(image))
	if err != nil {
		t.Fatal(err)
	}
	ended := 0
	for _, s := range []*objfile.Section{file.Section(".eh_frame_hdr"), file.Section(".eh_frame")} {
		for at := s.Offset; at < s.Offset+s.Size; at++ {
			for _, flip := range []byte{0x01, 0x10, 0x80, 0xff} {
				image[at] ^= flip
				frames, end := c.unwind(image)
				if image[at] ^= flip; len(frames) == 0 || frames[0] != c.frames[0] {
					t.Fatalf("with byte %d damaged, the stack is %x", at, frames)
				}
				if end != Complete {
					ended++
				}
			}
		}
	}
	if ended == 0 {
		t.Error("no damage ended a stack")
	}
}

func FuzzStack(f *testing.F) {
	c := readCapture(f, "arm64")
	f.Add(toolchain.ReadFile(f, "testdata/arm64"), c.stack.Data)
	f.Fuzz(func(t *testing.T, image, stack []byte) {
		damaged := c
		damaged.stack.Data = stack
		if frames, _ := damaged.unwind(image); len(frames) > maxFrames {
			t.Errorf("%d frames", len(frames))
		}
	})
}
