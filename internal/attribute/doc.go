// Package attribute joins a profile's records with the code of its binaries. It opens
// no files, and goes by how a profile names its places, never by its format.
//
// A [Recording] is a profile divided into one [Part] for each binary, and a [Build] is
// a [Binary] with what BOLT made of it. [Bind] resolves a part's places in a build and
// checks them against the code (bind*.go, check*.go). A [Join] then adds the recordings
// to one symbolized profile, as samples (samples*.go), as executions (executions*.go),
// as an LLVM sample profile (sampleprofile.go) or as source lines (source.go).
package attribute
