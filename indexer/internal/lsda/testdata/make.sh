#!/bin/sh
# Remakes app, which is only ever read. Needs clang and lld.
set -eu
cd "$(dirname "$0")"
clang++ -O2 -fPIC -shared -nostdlib -fuse-ld=lld -Wl,--build-id=none,-z,norelro app.cpp -o app
