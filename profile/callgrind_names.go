package profile

import (
	"fmt"
	"path"
	"strconv"
	"strings"
)

// callgrindNames are the names in force at a line of a callgrind file. "(3) name" gives a name a number, and "(3)" uses it.
type callgrindNames struct {
	objectNames, fileNames, functionNames map[uint64]string
	objects                               map[string]*callgrindObject
	buildIDs                              map[string]string // by path

	object, calledObject           *callgrindObject // the second is nil for a call within the first
	file, function, calledFunction string
	startsFunction                 bool // no costs have come since the function was named
}

func newCallgrindNames() callgrindNames {
	n := callgrindNames{
		objectNames: map[uint64]string{}, fileNames: map[uint64]string{}, functionNames: map[uint64]string{},
		objects: map[string]*callgrindObject{}, buildIDs: map[string]string{},
	}
	n.object = n.objectNamed(unknownName)
	return n
}

func (n *callgrindNames) readName(key, value string) (err error) {
	var name string
	switch key {
	case "ob":
		name, err = expandName(n.objectNames, value)
		n.object = n.objectNamed(name)
	case "cob":
		name, err = expandName(n.objectNames, value)
		n.calledObject = n.objectNamed(name)
	case "fl", "fi", "fe":
		n.file, err = expandName(n.fileNames, value)
	case "cfi", "cfl", "jfi":
		_, err = expandName(n.fileNames, value)
	case "fn":
		name, err = expandName(n.functionNames, value)
		n.function, n.startsFunction = withoutContext(name), true
	case "cfn":
		name, err = expandName(n.functionNames, value)
		n.calledFunction = withoutContext(name)
	case "jfn", "frfn":
		_, err = expandName(n.functionNames, value)
	case "rec": // the depth of a recursion, with --mangle-names=no
	default:
		err = fmt.Errorf("%.20q is no kind of name", key+"=")
	}
	return err
}

func expandName(table map[uint64]string, text string) (string, error) {
	number, name, closed := strings.Cut(text, ")")
	if !closed || len(number) < 2 || number[0] != '(' || number[1]-'0' > 9 { // a name can be "(below main)"
		return strings.Clone(strings.TrimSpace(text)), nil
	}
	id, err := strconv.ParseUint(number[1:], 10, 64)
	if err != nil {
		return "", fmt.Errorf("expected the number of a name, found %.40q", number[1:])
	}
	if name = strings.TrimSpace(name); name != "" {
		table[id] = strings.Clone(name)
	}
	name, ok := table[id]
	if !ok {
		return "", &Error{Reason: fmt.Sprintf("name %d is used before it is defined", id), Cure: cureDamaged}
	}
	return name, nil
}

// withoutContext drops the depth of recursion and the callers, which callgrind appends as in "f'2'main".
func withoutContext(name string) string {
	for i := strings.IndexByte(name, '\''); i >= 0 && i < len(name); i++ {
		if name[i] == '\'' && i > 0 && !strings.ContainsRune("<&( ", rune(name[i-1])) { // there it starts a lifetime of Rust
			return name[:i]
		}
	}
	return name
}

func (n *callgrindNames) noteBuildID(comment string) {
	if rest, ok := strings.CutPrefix(comment, buildIDComment); ok {
		if id, path, _ := strings.Cut(strings.Clone(rest), " "); consistsOf(id, hexDigits) {
			n.buildIDs[path] = strings.ToLower(id)
		}
	}
}

func (n *callgrindNames) objectNamed(name string) *callgrindObject {
	o := n.objects[name]
	if o == nil {
		switch {
		case name == unknownName: // code outside .text
			o = &callgrindObject{kind: RuntimeAddress}
		case strings.HasPrefix(path.Base(name), "vgpreload_"): // valgrind's own
			o = &callgrindObject{kind: Outside}
		default:
			o = &callgrindObject{kind: Address, module: Module{Path: name, BuildID: n.buildIDs[name]}}
		}
		n.objects[name] = o
	}
	return o
}

// A callgrindObject is a binary, or the lack of one.
type callgrindObject struct {
	kind   PlaceKind
	module Module
	scope  uint32 // 0 until it has a place
}

func (o *callgrindObject) placeAt(b *builder, address uint64) PlaceID {
	if o.scope == 0 {
		o.scope = b.scope(Place{Kind: o.kind, Module: o.module})
	}
	return b.at(site{scope: o.scope, offset: address})
}
