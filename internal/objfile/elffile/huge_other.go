//go:build unix && !linux

package elffile

func preferHugePages([]byte) {}
