#!/bin/sh
# Remakes the listings. Needs LLVM 22's clang and llvm-objdump on PATH.
set -eu
cd "$(dirname "$0")"
list() {
	clang --target="$2-linux-gnu" -c "$1.s" -o "$1.o"
	llvm-objdump -d "$1.o" | uniq -f 1 >"$1.txt"
	rm "$1.o"
}
list x86 x86_64
list arm64 aarch64
