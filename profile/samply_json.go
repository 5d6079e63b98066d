package profile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// samply saves the processed format of the Firefox Profiler. Its tables are objects of parallel
// arrays, and each thread has its own. These types leave out all that hotlens does not use.

const (
	maxSamplySize      = 1 << 30 // some hours of a busy program
	maxSamplyLibraries = 1 << 16

	cureSamplyAgain = "Use the file as samply saved it, or record a new profile."
)

type samplyFile struct {
	meta      samplyMeta
	libraries []samplyLibrary
	threads   []*samplyThread // those with samples of their own
	size      int64           // of the JSON
}

type samplyMeta struct {
	Version  int     `json:"preprocessedProfileVersion"`
	Interval float64 `json:"interval"` // in milliseconds
	Product  string  `json:"product"`

	Categories samplyCategories `json:"categories"`
}

// samplyCategories keeps the one thing that the categories of frames tell.
type samplyCategories struct{ kernel samplyIndex }

func (c *samplyCategories) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	type category struct {
		Name string `json:"name"`
	}
	return eachElement(d, func(i int, element *category) error {
		if element.Name == "Kernel" {
			c.kernel = samplyIndex(i + 1)
		}
		return nil
	})
}

type samplyLibrary struct {
	Path       string `json:"path"`
	CodeID     string `json:"codeId"`
	BreakpadID string `json:"breakpadId"`
	Arch       string `json:"arch"`
}

type samplyThread struct {
	Name        string         `json:"name"`
	ProcessName string         `json:"processName"`
	PID         jsontext.Value `json:"pid"` // a number before version 47
	TID         jsontext.Value `json:"tid"`

	Samples struct {
		Length     int           `json:"length"`
		Stack      []samplyIndex `json:"stack"`
		Time       []float64     `json:"time"`   // in milliseconds
		Weight     []uint32      `json:"weight"` // nil if all are 1
		WeightType string        `json:"weightType"`
		CPUDelta   []float64     `json:"threadCPUDelta"` // microseconds on a processor since the sample before
	} `json:"samples"`
	Stacks struct {
		Frame  []samplyIndex `json:"frame"`
		Prefix []samplyIndex `json:"prefix"` // the stack of the callers
	} `json:"stackTable"`
	Frames struct {
		Address     []int64       `json:"address"` // from the base of its library; -1 for none
		Function    []samplyIndex `json:"func"`
		Category    []samplyIndex `json:"category"`
		InlineDepth []uint32      `json:"inlineDepth"`
	} `json:"frameTable"`
	Functions struct {
		Resource []samplyIndex `json:"resource"`
	} `json:"funcTable"`
	Resources struct {
		Library []samplyIndex `json:"lib"`
	} `json:"resourceTable"`
}

// A samplyIndex is 1 more than the number of a row. It is 0 for none, which the file spells null or -1.
type samplyIndex uint32

func (i *samplyIndex) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	value, err := d.ReadValue()
	if *i = 0; err != nil || string(value) == "null" || string(value) == "-1" {
		return err
	}
	const maxDigits = 9 // so many cannot overflow
	for _, c := range value {
		if c-'0' > 9 || len(value) > maxDigits {
			return errors.New("not an index")
		}
		*i = 10**i + samplyIndex(c-'0')
	}
	*i++
	return nil
}

// detectSamply follows the structure, since other JSON can mention these keys.
func detectSamply(h *head) bool {
	const versionKey, libraryKey = "preprocessedProfileVersion", "breakpadId"
	if !strings.HasPrefix(strings.TrimSpace(h.text), "{") || !strings.Contains(h.text, versionKey) && !strings.Contains(h.text, libraryKey) {
		return false
	}
	hasLibrary := false
	for d := newSamplyDecoder(strings.NewReader(h.text)); ; {
		token, err := d.ReadToken()
		if err != nil { // with sorted keys, a long list of libraries pushes the version out of sight
			return hasLibrary && !h.whole && jsontext.Pointer("/libs").Contains(d.StackPointer())
		}
		if token.Kind() != '"' {
			continue
		}
		switch key := token.String(); {
		case key == versionKey && d.StackPointer() == "/meta/"+versionKey:
			return true
		case key == libraryKey && d.StackPointer() == "/libs/0/"+libraryKey:
			hasLibrary = true
		}
	}
}

// newSamplyDecoder is lenient with text, since paths and the names of threads are only bytes.
func newSamplyDecoder(r io.Reader) *jsontext.Decoder {
	return jsontext.NewDecoder(r, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

func decodeSamply(in *input) (*samplyFile, error) {
	s := in.open()
	defer s.close()
	limited := &io.LimitedReader{R: asUTF8(s), N: maxSamplySize}
	source := &errorKeeper{r: limited}
	d, f := newSamplyDecoder(source), &samplyFile{}
	err := f.decode(d)
	if err == nil {
		f.size = d.InputOffset()
		// Reading to the end also has gzip check its sum.
		if _, err = d.ReadToken(); errors.Is(err, io.EOF) {
			return f, checkSamplyVersion(f.meta.Version)
		}
		err = &Error{Offset: f.size, Reason: "more follows the profile", Cure: cureSamplyAgain}
	}
	switch {
	case source.err != nil:
		return nil, source.err
	case limited.N == 0:
		return nil, tooLarge(maxSamplySize)
	}
	return nil, samplyError(err, maxSamplySize-limited.N)
}

func (f *samplyFile) decode(d *jsontext.Decoder) error {
	_, err := d.ReadToken() // the brace that detection saw
	for err == nil {
		var key jsontext.Token
		if key, err = d.ReadToken(); err != nil || key.Kind() == '}' {
			break
		}
		switch key.String() {
		case "meta":
			if err = json.UnmarshalDecode(d, &f.meta); err == nil {
				err = checkSamplyVersion(f.meta.Version) // before the tables of another version are called damaged
			}
		case "libs":
			err = eachElement(d, f.addLibrary)
		case "threads":
			err = eachElement(d, f.addThread)
		default:
			err = d.SkipValue()
		}
	}
	return err
}

// eachElement decodes an array one element at a time, so that only those that are kept take memory.
func eachElement[T any](d *jsontext.Decoder, visit func(i int, element *T) error) error {
	if d.PeekKind() != '[' {
		return json.UnmarshalDecode(d, new([]T)) // to accept null, and word any other error
	}
	_, err := d.ReadToken()
	for i := 0; err == nil; i++ {
		if d.PeekKind() == ']' {
			_, err = d.ReadToken()
			break
		}
		element := new(T)
		if err = json.UnmarshalDecode(d, element); err == nil {
			err = visit(i, element)
		}
	}
	return err
}

func (f *samplyFile) addLibrary(_ int, library *samplyLibrary) error {
	if f.libraries = append(f.libraries, *library); len(f.libraries) > maxSamplyLibraries {
		return &Error{Reason: fmt.Sprintf("there are more than %d libraries", maxSamplyLibraries), Cure: "Record fewer programs."}
	}
	return nil
}

func (f *samplyFile) addThread(i int, t *samplyThread) error {
	// With --per-cpu-threads, a made-up process repeats every sample twice.
	repeatsOthers := t.ProcessName == "CPU" && samplyID(t.PID) == 0
	if repeatsOthers || t.Samples.Length == 0 && len(t.Samples.Stack) == 0 {
		return nil
	}
	if err := t.check(); err != nil {
		return &Error{Reason: fmt.Sprintf("thread %d (%.40q): %v", i, t.Name, err), Cure: cureSamplyAgain}
	}
	f.threads = append(f.threads, t)
	return nil
}

// check makes sure that a thread's indexes can be followed, but for those of libraries, which may come later.
func (t *samplyThread) check() error {
	samples, stacks, frames := t.Samples.Length, len(t.Stacks.Frame), len(t.Frames.Address)
	if kind := t.Samples.WeightType; kind != "" && kind != "samples" {
		return fmt.Errorf("its weights are %.20q, not samples", kind)
	}
	for _, column := range []struct {
		name         string
		length, want int
		optional     bool
	}{
		{"samples.stack", len(t.Samples.Stack), samples, false},
		{"samples.time", len(t.Samples.Time), samples, false},
		{"samples.weight", len(t.Samples.Weight), samples, true},
		{"samples.threadCPUDelta", len(t.Samples.CPUDelta), samples, true},
		{"stackTable.prefix", len(t.Stacks.Prefix), stacks, false},
		{"frameTable.func", len(t.Frames.Function), frames, false},
		{"frameTable.category", len(t.Frames.Category), frames, true},
		{"frameTable.inlineDepth", len(t.Frames.InlineDepth), frames, true},
	} {
		if column.length != column.want && (column.length > 0 || !column.optional) {
			return fmt.Errorf("%s has %d rows, not %d", column.name, column.length, column.want)
		}
	}
	for i, prefix := range t.Stacks.Prefix {
		if int(prefix) > i {
			return fmt.Errorf("stackTable.prefix[%d] is %d, which is not an earlier row", i, prefix-1)
		}
	}
	return cmp.Or(
		checkIndexes("samples.stack", t.Samples.Stack, stacks),
		checkIndexes("stackTable.frame", t.Stacks.Frame, frames),
		checkIndexes("frameTable.func", t.Frames.Function, len(t.Functions.Resource)),
		checkIndexes("funcTable.resource", t.Functions.Resource, len(t.Resources.Library)),
	)
}

func checkIndexes(column string, indexes []samplyIndex, rows int) error {
	if i := slices.IndexFunc(indexes, func(index samplyIndex) bool { return int(index) > rows }); i >= 0 {
		return fmt.Errorf("%s[%d] is %d, but that table has %d rows", column, i, indexes[i]-1, rows)
	}
	return nil
}

// checkSamplyVersion accepts what samply 0.9 and 0.10, 0.11, 0.12 and 0.13 write. Later versions move the tables.
func checkSamplyVersion(version int) error {
	switch version {
	case 41, 44, 46, 49:
		return nil
	case 0:
		return &Error{Reason: "there is no meta.preprocessedProfileVersion", Cure: cureSamplyAgain}
	}
	return &Error{
		Reason: fmt.Sprintf("version %d of the format is not one of 41, 44, 46 and 49", version),
		Cure:   "Use a file that samply 0.9 to 0.13 saved. The Firefox Profiler's downloads are of a later version.",
	}
}

func samplyError(err error, size int64) error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return &Error{Offset: size, Reason: "the file is cut short", Cure: cureCut}
	}
	if e, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return &Error{Offset: e.ByteOffset, Reason: fmt.Sprintf("the JSON is damaged: %v", e.Err), Cure: cureDamaged}
	}
	if e, ok := errors.AsType[*json.SemanticError](err); ok {
		return &Error{Offset: e.ByteOffset, Reason: fmt.Sprintf("the value of %.100q is of the wrong kind, or out of range", e.JSONPointer), Cure: cureSamplyAgain}
	}
	return &Error{Offset: size, Reason: err.Error(), Cure: cureDamaged}
}
