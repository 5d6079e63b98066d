package compat

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

const module = "github.com/hotlens/hotlens/"

func TestGoAPI(t *testing.T) {
	t.Parallel()
	a := api{facts: object{}, publicNames: map[string]string{}}
	objects := exportedObjects(t, "profile", "indexer", "bat", "lsp")
	for _, o := range objects {
		if name, ok := o.(*types.TypeName); ok {
			a.publicNames[types.TypeString(types.Unalias(name.Type()), nil)] = publicName(o)
		}
	}
	for _, o := range objects {
		switch o := o.(type) {
		case *types.Const:
			a.facts[publicName(o)] = "const " + a.spell(o.Type()) + " = " + o.Val().ExactString()
		case *types.Var:
			a.facts[publicName(o)] = "var " + a.spell(o.Type())
		case *types.Func:
			a.facts[publicName(o)] = a.spell(o.Type())
		case *types.TypeName:
			a.addType(publicName(o), types.Unalias(o.Type()))
		}
	}
	compareWithRecord(t, "api", a.facts)
}

func exportedObjects(t *testing.T, packages ...string) (objects []types.Object) {
	list := exec.CommandContext(t.Context(), "go", "list", "-export", "-f", "{{.Export}}")
	for _, name := range packages {
		list.Args = append(list.Args, module+name)
	}
	list.Dir, list.Stderr = source, os.Stderr
	files := strings.Split(string(must(list.Output())), "\n")
	for i, name := range packages {
		open := func(string) (io.ReadCloser, error) { return os.Open(files[i]) }
		scope := must(importer.ForCompiler(token.NewFileSet(), "gc", open).Import(module + name)).Scope()
		for _, name := range scope.Names() {
			if token.IsExported(name) {
				objects = append(objects, scope.Lookup(name))
			}
		}
	}
	return objects
}

func publicName(o types.Object) string { return o.Pkg().Name() + "." + o.Name() }

// An api describes what a program can use. A type goes by the name that is exported for it,
// so the internal package that declares it is free to move.
type api struct {
	facts       object
	publicNames map[string]string // by the type's import path and name
}

func (a api) addType(name string, t types.Type) {
	if s, ok := t.Underlying().(*types.Struct); ok {
		a.facts[name] = "struct"
		for field := range s.Fields() {
			if field.Exported() {
				a.facts[name+"."+field.Name()] = "field " + a.spell(field.Type())
			}
		}
	} else {
		a.facts[name] = "type " + a.spell(t.Underlying())
	}
	if types.Comparable(t) {
		a.facts[name+" is comparable"] = true
	}
	for receiver, t := range map[string]types.Type{name: t, "(*" + name + ")": types.NewPointer(t)} {
		for method := range types.NewMethodSet(t).Methods() {
			if method.Obj().Exported() {
				a.facts[receiver+"."+method.Obj().Name()] = a.spell(method.Type())
			}
		}
	}
}

var qualifiedName = regexp.MustCompile(regexp.QuoteMeta(module) + `[\w/]+\.\w+`)

// spell writes a type without the names of parameters, which no caller depends on.
func (a api) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Signature:
		params := a.spellAll(t.Params())
		if t.Variadic() {
			params[len(params)-1] = "..." + strings.TrimPrefix(params[len(params)-1], "[]")
		}
		return "func(" + strings.Join(params, ", ") + ") (" + strings.Join(a.spellAll(t.Results()), ", ") + ")"
	case *types.Pointer:
		return "*" + a.spell(t.Elem())
	case *types.Slice:
		return "[]" + a.spell(t.Elem())
	default:
		return qualifiedName.ReplaceAllStringFunc(types.TypeString(t, nil), func(name string) string {
			if public, ok := a.publicNames[name]; ok {
				return public
			}
			return name
		})
	}
}

func (a api) spellAll(tuple *types.Tuple) (spelt []string) {
	for v := range tuple.Variables() {
		spelt = append(spelt, a.spell(v.Type()))
	}
	return spelt
}
