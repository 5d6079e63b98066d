// Package vdso reads the library that Linux maps into every process, for calls such as clock_gettime. No file holds it.
package vdso

// Path is what the kernel calls its mapping.
const Path = "[vdso]"
