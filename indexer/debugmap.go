package indexer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hotlens/hotlens/indexer/internal/dwarf"
	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/base/parallel"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/objfile"
)

// A debugMap leads from the functions of a Mach-O binary to the object files in which the linker left their DWARF.
type debugMap struct {
	binary  objfile.DebugMapped
	objects []objfile.Object
	linked  time.Time
	finding sync.Mutex // held during calls of Options.Find
}

// loadDebugMap reads the binary's debug map, unless there is DWARF to use instead.
func (b *Binary) loadDebugMap() error {
	binary, ok := b.file.File.(objfile.DebugMapped)
	if !ok || b.info.HasDWARF {
		return nil
	}
	objects, err := binary.DebugMap()
	if len(objects) > 0 {
		b.debugMap = &debugMap{binary: binary, objects: objects, linked: regular.StampOf(b.file.Path).Time()}
		b.info.HasDebugMap = true
	}
	return err
}

// An objectQuery is the part of a batch of addresses that one object file answers.
type objectQuery struct {
	*objfile.Object
	wanted  []wantedAddress
	answers []Location // parallel to wanted; nil until the object has been read
	lost    []error
}

type wantedAddress struct {
	index    int // in the batch
	function int // in the object's Functions
	offset   uint64
}

// divide returns the queries for some addresses, grouped by file, since an archive holds many objects.
func (m *debugMap) divide(addresses []Address) (byFile [][]*objectQuery) {
	taken, files := make([]bool, len(addresses)), map[string]int{}
	for i := range m.objects {
		q := &objectQuery{Object: &m.objects[i]}
		for function, f := range q.Functions {
			k, _ := slices.BinarySearch(addresses, Address(f.Address))
			// Of functions that the linker folded into one, the first gets the addresses.
			for ; k < len(addresses) && uint64(addresses[k])-f.Address < f.Size && !taken[k]; k++ {
				taken[k], q.wanted = true, append(q.wanted, wantedAddress{k, function, uint64(addresses[k]) - f.Address})
			}
		}
		if len(q.wanted) == 0 {
			continue
		}
		if _, ok := files[q.Path]; !ok {
			files[q.Path], byFile = len(byFile), append(byFile, nil)
		}
		byFile[files[q.Path]] = append(byFile[files[q.Path]], q)
	}
	return byFile
}

// locateInObjects is Locate for a binary that has a debug map.
func (b *Binary) locateInObjects(ctx context.Context, addresses []Address, result *Locations) error {
	byFile := b.debugMap.divide(addresses)
	parallel.Each(byFile, func(queries []*objectQuery) { b.answerFromFile(ctx, queries) })
	if err := cmp.Or(ctx.Err(), b.file.Unchanged()); err != nil {
		return err
	}
	shared := sharer{files: map[File]*File{}, functions: map[Function]*Function{}, done: map[*Scope]bool{}}
	for _, q := range slices.Concat(byFile...) {
		for i, location := range q.answers {
			result.Of[q.wanted[i].index] = shared.location(location)
		}
		if q.answers == nil {
			q.lost = []error{b.unusable(q)}
		}
		result.Unreadable = append(result.Unreadable, q.lost...)
	}
	return nil
}

// answerFromFile answers queries whose objects were all linked from one path. A file that is still
// there is the only one tried, since a namesake is then likely to be of another version of the source.
func (b *Binary) answerFromFile(ctx context.Context, queries []*objectQuery) {
	name, folder := queries[0].Path, filepath.Dir(fspath.Real(b.file.Path))
	places := []string{filepath.FromSlash(name)}
	if !path.IsAbs(name) { // The linker's -oso_prefix has cut off some folder, most likely one that holds the binary.
		places = nil
		for _, dir := range fspath.Ancestors(folder) {
			places = append(places, filepath.Join(dir, name))
		}
	}
	for _, place := range places {
		if _, err := os.Stat(place); err == nil {
			b.answerFrom(ctx, place, queries)
			return
		}
	}
	guesses := []string{filepath.Join(folder, path.Base(name))}
	if b.find != nil {
		b.debugMap.finding.Lock()
		guesses = append(guesses, b.find(Companion{Name: name})...)
		b.debugMap.finding.Unlock()
	}
	pending := slices.Clone(queries)
	for i := 0; i < len(guesses) && len(pending) > 0 && ctx.Err() == nil; i++ {
		b.answerFrom(ctx, guesses[i], pending)
		pending = slices.DeleteFunc(pending, func(q *objectQuery) bool { return q.answers != nil })
	}
	for _, q := range pending {
		q.lost = nil // what is wrong with a namesake would only mislead
	}
}

// answerFrom answers the queries that the file at a place is the right one for, and notes in the others why it is not.
func (b *Binary) answerFrom(ctx context.Context, place string, queries []*objectQuery) {
	var objects objfile.Objects
	file, err := objfile.Map(place, func(source *objfile.Source) (_ objfile.File, err error) {
		objects, err = b.debugMap.binary.Objects(source)
		return nil, err
	})
	if err != nil {
		for _, q := range queries {
			q.lost = []error{err}
		}
		return
	}
	defer file.Close()
	written := regular.StampOf(place).Time()
	for _, q := range queries {
		err := objfile.Guard(func() error {
			if err := b.debugMap.checkTime(q.Object, written); err != nil {
				return err
			}
			return q.answer(ctx, objects, file)
		})
		if err != nil {
			found := objfile.Object{Path: place, Member: q.Member}
			q.lost = []error{fmt.Errorf("%s: %w", found.Name(), err)}
		}
	}
}

// checkTime refuses an object whose file is not from before the link. The same code does
// not prove that it is the same object: a line may have moved, or may call another function.
func (m *debugMap) checkTime(o *objfile.Object, written time.Time) error {
	switch {
	case o.Member != "" || o.Modified.IsZero():
		if written.After(m.linked) {
			return errors.New("it was written after the link")
		}
	case written.Unix() != o.Modified.Unix():
		return errors.New("its time is not the one that the linker recorded")
	}
	return nil
}

// answer reads the DWARF of the query's object, which is the mapped file or a member of it.
func (q *objectQuery) answer(ctx context.Context, objects objfile.Objects, file *objfile.Mapped) (err error) {
	var starts []uint64
	if file.File, starts, err = objects(q.Object); err != nil {
		return err
	} else if !file.Header().HasDWARF {
		return errors.New("it has no debug info")
	}
	inObject := func(w wantedAddress) uint64 { return starts[w.function] + w.offset }
	addresses := make([]uint64, len(q.wanted))
	for i, w := range q.wanted {
		addresses[i] = inObject(w)
	}
	slices.Sort(addresses)
	addresses = slices.Compact(addresses)
	data, err := dwarf.Load(ctx, file, dwarf.Search{Beside: []string{file.Path}})
	if err != nil {
		return err
	}
	defer data.Close()
	found, functions := &Locations{Of: make([]Location, len(addresses))}, newFunctionSet()
	lost, err := data.Locate(ctx, addresses, func(answers *dwarf.Answers) { found.add(answers, functions) })
	if err := cmp.Or(err, file.Unchanged()); err != nil {
		return err
	}
	q.answers, q.lost = make([]Location, len(q.wanted)), nil
	for i, w := range q.wanted {
		k, _ := slices.BinarySearch(addresses, inObject(w))
		q.answers[i] = found.Of[k]
	}
	for _, err := range lost {
		q.lost = append(q.lost, fmt.Errorf("%s: %w", q.Name(), err))
	}
	return nil
}

// unusable explains why no file could answer a query.
func (b *Binary) unusable(q *objectQuery) problem.Problem {
	keep := fmt.Sprintf("`dsymutil %s` right after the link keeps the lines whatever becomes of the object files.", filepath.Base(b.file.Path))
	if len(q.lost) > 0 {
		return problem.Problem{Message: q.lost[0].Error(), Cure: "Build it again. " + keep}
	}
	p := problem.Problem{Message: q.Name() + ", the object file that holds it, was not found", Cure: "Put the binary's dSYM beside it, or build it again. " + keep}
	if isFromLTO(q.Path) {
		p.Message = q.Name() + ", the object file that link-time optimization made, was not kept"
		p.Cure = "Link with -Wl,-object_path_lto,lto.o, which keeps it."
	}
	return p
}

// isFromLTO reports whether a path is one that linkers give to the output of link-time optimization, such as /tmp/lto.o.
func isFromLTO(object string) bool {
	name := "." + path.Base(object)
	return strings.Contains(name, ".lto.") || strings.Contains(name, ".thinlto.")
}

// A sharer makes the answers from several objects share their files and functions, as those of one batch do.
type sharer struct {
	files     map[File]*File
	functions map[Function]*Function
	done      map[*Scope]bool
}

func (s sharer) location(l Location) Location {
	l.File = s.file(l.File)
	for scope := l.Scope; scope != nil && !s.done[scope]; scope = scope.Parent {
		f := *scope.Function
		f.File, f.ClassFile = s.file(f.File), s.file(f.ClassFile)
		s.functions[f] = cmp.Or(s.functions[f], &f)
		scope.Function, scope.Call.File, s.done[scope] = s.functions[f], s.file(scope.Call.File), true
	}
	return l
}

func (s sharer) file(f *File) *File {
	if f == nil {
		return nil
	}
	s.files[*f] = cmp.Or(s.files[*f], f)
	return s.files[*f]
}
