package lsda

import (
	"debug/elf"
	"slices"
	"testing"
)

// Where objdump shows main, and the second of its two calls, which is in a try block.
const mainAddress, plainCall, guardedCall = 0x13d0, 0x13d1, 0x13d8

func fixture(t testing.TB) (frames, exceptions Section) {
	t.Helper()
	f, err := elf.Open("testdata/app")
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	section := func(name string) Section {
		data, err := f.Section(name).Data()
		if err != nil {
			t.Fatal(err)
		}
		return Section{f.Section(name).Addr, data}
	}
	return section(".eh_frame"), section(".gcc_except_table")
}

func TestCutTablesGiveTheTruthOrNothing(t *testing.T) {
	frames, exceptions := fixture(t)
	want := ReadFrames(frames).Guarded(mainAddress, exceptions)
	if len(want) != 1 || want[0].Start <= plainCall || want[0].Start > guardedCall || want[0].End != guardedCall+5 {
		t.Fatalf("the guarded ranges are %x", want)
	}
	for i := range frames.Data {
		for j := range exceptions.Data {
			got := ReadFrames(Section{frames.Address, frames.Data[:i]}).Guarded(mainAddress, Section{exceptions.Address, exceptions.Data[:j]})
			if got != nil && !slices.Equal(got, want) {
				t.Fatalf("cut to %d and %d bytes: %x", i, j, got)
			}
		}
	}
}

func FuzzTables(f *testing.F) {
	frames, exceptions := fixture(f)
	f.Add(frames.Data, exceptions.Data)
	f.Fuzz(func(t *testing.T, frameData, exceptionData []byte) {
		tables := ReadFrames(Section{frames.Address, frameData})
		for function := range tables {
			if ranges := tables.Guarded(function, Section{exceptions.Address, exceptionData}); len(ranges) > len(exceptionData)/4 {
				t.Errorf("%d ranges from %d bytes", len(ranges), len(exceptionData))
			}
		}
	})
}
