#!/bin/sh
# Remakes the binaries. Needs gcc for x86-64, and LLVM 22 on PATH.
set -eu
cd "$(dirname "$0")"
build() {
	name=$1
	shift
	set -- "$@" -O2 -w -nostdlib -fno-asynchronous-unwind-tables -Wl,-e,same_one,-z,noseparate-code,-z,norelro app.c
	"$@" -o "$name"
	"$@" -DMOVED -o "$name.moved"
	"$@" -DCHANGED -o "$name.changed"
	chmod -x "$name" "$name.moved" "$name.changed"
}
build gcc-fixed gcc -fno-pic -no-pie -fno-toplevel-reorder
build clang-shared clang -fuse-ld=lld -fPIC -shared -DSHARED
build clang-arm64 clang -fuse-ld=lld --target=aarch64-linux-gnu -fPIE -static-pie
