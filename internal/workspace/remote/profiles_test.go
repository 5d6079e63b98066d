package remote

import "testing"

func TestRedact(t *testing.T) {
	for address, want := range map[string]string{
		"http://ann:secret@localhost:1/p?seconds=1": "http://ann:xxxxx@localhost:1/p?seconds=1",
		"https://secret@localhost/p":                "https://xxxxx@localhost/p",
		"https://secret:@localhost/p":               "https://xxxxx@localhost/p",
		"http://ann:sec/r@et%@localhost/p":          "http://ann:xxxxx@localhost/p",
		"http://localhost/p?who=ann@home":           "http://localhost/p?who=ann@home",
	} {
		if got := Redact(address); got != want {
			t.Errorf("%s is shown as %s, want %s", address, got, want)
		}
	}
}
