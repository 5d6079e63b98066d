package wording

import "testing"

func TestNames(t *testing.T) {
	for _, test := range [][2]string{
		{CutMiddle("std::vector::push_back", 22), "std::vector::push_back"},
		{CutMiddle("std::vector::push_back", 16), "std::v…push_back"},
		{CutMiddle("長い長い長い名前", 11), "長い…い名前"},
		{InLibrary("malloc", "/usr/lib/libc.so.6"), "malloc (libc)"},
		{InLibrary("[libc.so.6]", "/usr/lib/libc.so.6"), "[libc.so.6]"},
		{InLibrary("sort", "/usr/lib/libc++.1.dylib"), "sort (libc++)"},
		{InLibrary("main", "/work/app.solver"), "main"},
		{SharedPackage([]string{"example.com/md/v2.Run", "example.com/md/v2.(*List[example.com/x.T]).Add"}), "md/v2."},
		{SharedPackage([]string{"main.main", "main.work.func1"}), "main."},
		{SharedPackage([]string{"example.com/a/json.Read", "example.com/b/json.Write"}), ""},
	} {
		if test[0] != test[1] {
			t.Errorf("got %q, want %q", test[0], test[1])
		}
	}
}
