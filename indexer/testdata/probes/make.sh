#!/bin/sh
# Remakes the binaries and llvm-profgen's account of their probes. Needs LLVM 22 on PATH.
set -eu
cd "$(dirname "$0")"
build() {
	name=$1
	shift
	clang -O2 -g -fpseudo-probe-for-profiling -ffile-prefix-map="$PWD"=. -nostdlib -static -fuse-ld=lld "$@" main.c other.c -o "$name"
}
dump() {
	llvm-profgen --binary="$1" --perfscript=/dev/null --output=/dev/null --show-disassembly-only --show-pseudo-probe >"$1.txt"
}
build plain -Wl,--emit-relocs
build thinlto -flto=thin
build namesakes -fno-unique-internal-linkage-names
llvm-objcopy --redefine-sym entry=renamed plain renamed
echo "0 [unknown] 0 1 entry 0 0 100" >entry.fdata
llvm-bolt plain -data entry.fdata -o bolted -lite=0 -reorder-blocks=reverse -split-functions -split-strategy=all -no-huge-pages >/dev/null
rm entry.fdata
for name in plain thinlto bolted; do dump $name; done
chmod -x plain thinlto namesakes renamed bolted
