//go:build !linux

package regular

// HasWriter reports whether some process is known to have a file open for writing. Only Linux tells.
func HasWriter(string) bool { return false }
