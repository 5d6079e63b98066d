// Package attribute lays a profile's records on the code of its binaries, and
// judges whether they belong there. It opens no files and reads no debug info.
//
// Bind resolves the places that a profile names in one build, and says how well
// they fit. A Join then adds up the profiles, each through its chosen bindings.
//
// The files follow those steps. A [Recording] is a profile divided by binary, and
// a [Build] is a [Binary] with what BOLT made of it. bind.go and fit*.go make and
// judge a [Binding]. The [Join] adds samples*.go or executions*.go, with yaml_*.go
// and sampleprofile.go for the profiles that name blocks and lines.
package attribute
