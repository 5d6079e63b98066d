package linemap

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const program = `static int
sum(int *values, int n) {
  int total = 0;
  for (int i = 0; i < n;) {
    total += values[i];
    i++;
  }
  return total;
}

static int
check(int x) {
  if (x < 0)
    report_failure(x);
  return 0;
}

int main(void) {
  check(sum(table, 100));
  return 0;
}
`

// lines returns the lines of program from first to last.
func lines(first, last int) string {
	return strings.Join(strings.SplitAfter(program, "\n")[first-1:last], "")
}

// origins tells, for each line of the new text, its old number, with a ~ if it
// changed; "+" for a new line, and "." for a blank one.
func origins(from, to string) string {
	now := New(to)
	m := NewMap(New(from), now)
	var words []string
	for n := 1; n <= now.Len(); n++ {
		old := m.Origin(n)
		switch _, fate := m.Line(old); {
		case blank(now.Line(n)):
			words = append(words, ".")
		case old == 0:
			words = append(words, "+")
		case fate == Changed:
			words = append(words, fmt.Sprint("~", old))
		default:
			words = append(words, fmt.Sprint(old))
		}
	}
	return strings.Join(words, " ")
}

func TestMap(t *testing.T) {
	const sum, check, main = "1 2 3 4 5 6 7 8 9 .", " 11 12 13 14 15 16 .", " 18 19 20 21"
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(program) }
	for _, c := range []struct{ name, edited, want string }{
		{"undone", program, sum + check + main},
		{"CRLF and BOM", "\uFEFF" + replace("\n", "\r\n"), sum + check + main},
		{"respaced under a comment", "// hi\n" + replace("  ", "", " = ", "="), "+ " + sum + check + main},
		{"line edited", replace("+= values[i]", "-= 2 * values[i]"), "1 2 3 4 ~5 6 7 8 9 ." + check + main},
		{"line written over", replace("i++;", "advance();"), "1 2 3 4 5 ~6 7 8 9 ." + check + main},
		{"words joined", replace("return total", "returntotal"), "1 2 3 4 5 6 7 ~8 9 ." + check + main},
		{"comments around a short line", replace("i++;", "// a\n    i++;\n// b"), "1 2 3 4 5 + 6 + 7 8 9 ." + check + main},
		{"line doubled", replace("i++;", "i++;\n    i++;"), "1 2 3 4 5 ~6 + 7 8 9 ." + check + main},
		{"lines joined", replace("0)\n    report", "0) report"), sum + " 11 12 ~14 15 16 ." + main},
		{"line split", replace("100));", "\n    100));"), sum + check + " 18 ~19 + 20 21"},
		{"signature edited", replace("check(int x)", "check(long x, int y)"), sum + " 11 ~12 13 14 15 16 ." + main},
		{"functions swapped", lines(11, 17) + lines(1, 10) + lines(18, 21), check[1:] + " " + sum + main},
		{"functions with one ending swapped", lines(1, 10) + lines(18, 21) + "\n" + lines(11, 16), sum + main + " . 11 12 13 14 15 16"},
		{"function deleted", lines(1, 10) + lines(18, 21), sum + main},
		{"function added", lines(1, 10) + "static int\nnext(void) {\n  i++;\n  return 0;\n}\n\n" + lines(11, 21), sum + " + + + + + ." + check + main},
		{"function copied", lines(1, 10) + strings.Replace(lines(1, 10), "sum", "add", 1) + lines(11, 21), sum + " + + + + + + + + + ." + check + main},
		{"function replaced", "void spin(void) {\n  while (busy()) {\n    yield();\n    i++;\n  }\n}\n\n" + lines(11, 21), "+ + + + + + ." + check + main},
		{"function replaced by one with its ending", lines(1, 17) + "long stop(char *why) {\n  puts(why);\n  flush();\n  return 0;\n}\n", sum + check + " + + + + +"},
		{"line wrapped", replace("    i++;", "    if (ok) {\n      i++;\n    }"), "1 2 3 4 5 + 6 + 7 8 9 ." + check + main},
		{"emptied", "", ""},
	} {
		if got := origins(program, c.edited); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

// function returns a function whose body has lines of its own and lines that any function might have.
func function(r *rand.Rand) []string {
	code := []string{fmt.Sprintf("int f%x(void) {", r.Uint64())}
	for range 1 + r.IntN(4) {
		code = append(code, fmt.Sprintf("  if (c%x) {", r.Uint64()), fmt.Sprintf("    use(v%x);", r.Uint64()))
		code = append(code, []string{"    i++;", "    break;"}[:r.IntN(3)]...)
		code = append(code, "  }")
	}
	return append(code, "  return 0;", "}", "")
}

// TestMapKnowsLines edits whole functions, and keeps track of which line is which.
func TestMapKnowsLines(t *testing.T) {
	type line struct {
		text   string
		origin int
	}
	for seed := range uint64(2000) {
		r := rand.New(rand.NewPCG(seed, 0))
		var old []string
		var functions [][]line
		for range 6 {
			var f []line
			for _, text := range function(r) {
				old = append(old, text)
				f = append(f, line{text, len(old)})
			}
			functions = append(functions, f)
		}
		for range 1 + r.IntN(4) {
			k := r.IntN(len(functions))
			f := functions[k]
			switch r.IntN(4) {
			case 0:
				functions = slices.Delete(functions, k, k+1)
			case 1:
				functions = slices.Insert(slices.Delete(functions, k, k+1), r.IntN(len(functions)), f)
			case 2:
				functions[k] = slices.Insert(f, 1+r.IntN(len(f)-2), line{text: "  // note"})
			case 3:
				var added []line
				for _, text := range function(r) {
					added = append(added, line{text: text})
				}
				functions = slices.Insert(functions, k, added)
			}
		}
		now := slices.Concat(functions...)
		var edited strings.Builder
		for _, l := range now {
			edited.WriteString(l.text + "\n")
		}
		m := NewMap(New(strings.Join(old, "\n")+"\n"), New(edited.String()))
		for i, l := range now {
			origin := m.Origin(i + 1)
			_, fate := m.Line(origin)
			if l.text != "" && (fate == Kept && origin != l.origin || fate != Kept && l.origin != 0) {
				t.Fatalf("seed %d: line %d, %q, was line %d; the map says %d with fate %d", seed, i+1, l.text, l.origin, origin, fate)
			}
		}
	}
}

func BenchmarkNewMap(b *testing.B) {
	file := func(seed uint64) []string {
		r := rand.New(rand.NewPCG(seed, 0))
		var code []string
		for len(code) < 10_000 {
			code = append(code, function(r)...)
		}
		return code
	}
	shuffled := file(1)
	rand.New(rand.NewPCG(3, 0)).Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	from := New(strings.Join(file(1), "\n"))
	for name, code := range map[string][]string{
		"edit":      slices.Insert(file(1), 5000, "i++;"),
		"unrelated": file(2),
		"shuffled":  shuffled,
		"repeated":  slices.Repeat([]string{"}"}, 10_000),
	} {
		content := strings.Join(code, "\n")
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				NewMap(from, New(content))
			}
		})
	}
}

// FuzzMap checks that any two texts give a map that is one to one, and keeps only equal lines.
func FuzzMap(f *testing.F) {
	f.Add(program, lines(11, 21)+lines(1, 10))
	f.Add("a\n}\n\n}\nb\n", "}\r\n b\r\n\r\n}")
	f.Fuzz(func(t *testing.T, before, after string) {
		from, to := New(before), New(after)
		m := NewMap(from, to)
		visible := func(line string) []byte {
			return slices.DeleteFunc([]byte(line), func(c byte) bool { return c <= ' ' })
		}
		for old := 1; old <= from.Len(); old++ {
			n, fate := m.Line(old)
			if fate != Removed && (n > to.Len() || m.Origin(n) != old) || fate == Kept && !slices.Equal(visible(from.Line(old)), visible(to.Line(n))) {
				t.Fatalf("line %d maps to %d with fate %d, which maps back to %d", old, n, fate, m.Origin(n))
			}
		}
	})
}
