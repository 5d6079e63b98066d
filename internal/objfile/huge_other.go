//go:build unix && !linux

package objfile

func preferHugePages([]byte) {}
