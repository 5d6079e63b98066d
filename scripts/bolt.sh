# Shared by the scripts that remake committed binaries and profiles. Source it from bash.
export DEBUGINFOD_URLS='' LC_ALL=C
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
go build -o "$scratch/bin/truth" github.com/hotlens/hotlens/internal/testkit/cmd/truth
PATH=$scratch/bin:${LLVM22_BIN:-/usr/lib/llvm-22/bin}:$PATH

# portable_clang ARG...: build a C program that BOLT can rewrite and that names no folder.
portable_clang() {
	clang -g -ffile-prefix-map="$PWD=." -fuse-ld=lld -Wl,--emit-relocs,--build-id=sha1 "$@"
}

# compact_bolt ARG...: without these flags BOLT pads its output to megabytes.
compact_bolt() { llvm-bolt "$@" -no-huge-pages -align-text=64; }

# instrument INPUT OUTPUT PROFILE
instrument() { compact_bolt "$1" -o "$2" -instrument -instrumentation-file="$3"; }

# optimize INPUT OUTPUT PROFILE: the output has BAT, and no line tables.
optimize() {
	compact_bolt "$1" -o "$2" -data "$3" -enable-bat \
		-reorder-blocks=ext-tsp -reorder-functions=cdsort -split-functions -split-all-cold
}
