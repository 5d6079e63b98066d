#!/bin/sh
# Remakes the fixtures. Needs LLVM 22 on PATH, and BOLT 16, 19 and 22 in
# LLVM16_BIN, LLVM19_BIN and LLVM22_BIN or where Debian puts them.
#
# NAME.note is the section and NAME.symbols the output's functions; MACHINE.symbols
# has the input's. The references:
# NAME.dump is llvm-bat-dump's listing. NAME.fdata is perf2bolt's translation of a
# branch to each address in NAME.addresses, counted as often as the address is high.
# NAME.blocks has the function and block hashes of the input, from llvm-bolt -w.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$here/app.c" .

functions() {
	llvm-readelf -sW "$1" | awk '$4 == "FUNC" && $8 !~ /^\$/ { print $2, $3, $8 }'
}

input() {
	clang --target="$1-linux-gnu" -O2 -fno-pic -c app.c -o first.o
	clang --target="$1-linux-gnu" -O2 -fno-pic -c app.c -o second.o -DSECOND
	ld.lld --emit-relocs first.o second.o -o "$1"
	functions "$1" >"$here/$1.symbols"
	# Samples on the first half of each function, so that the rest is cold.
	{
		echo no_lbr
		functions "$1" | sort | while read -r _ size name; do
			[ "$name" != step ] || name=step/$((steps = ${steps:-0} + 1))
			for offset in $(seq 0 4 $((size / 2))); do printf '1 %s %x %d\n' "$name" "$offset" $((100 + offset % 3 * size)); done
		done
	} >"$1.fdata"
}

output() {
	version=$1 machine=$2 name=$1-$2$3
	shift 3
	bin=$(printenv "LLVM${version}_BIN" || echo "/usr/lib/llvm-$version/bin")
	"$bin/llvm-bolt" "$machine" -data "$machine.fdata" -o out -enable-bat -lite=0 \
		-reorder-blocks=ext-tsp -split-functions -split-all-cold "$@" >/dev/null
	llvm-objcopy --dump-section .note.bolt_bat="$here/$name.note" out scrap
	functions out >"$here/$name.symbols"
}

dump() {
	"$bin/llvm-bat-dump" out --dump-all | grep -v '^BOLT-' >"$here/$name.dump"
}

translate() {
	llvm-objdump -d --no-show-raw-insn out |
		awk '/^Disassembly/ { new = $4 ~ /^.text/ }
			new && /^ *[0-9a-f]+:/ && $2 !~ /^(nop|int3|udf|brk|<unk)/ { sub(":", "", $1); print $1 }' >"$here/$name.addresses"
	while read -r address; do echo "B X:0 $address $((0x$address)) 0"; done <"$here/$name.addresses" >branches
	"$bin/perf2bolt" out --pa -p branches -o translated >/dev/null
	LC_ALL=C sort translated >"$here/$name.fdata"
}

blocks() {
	"$bin/llvm-bolt" "$machine" -data "$machine.fdata" -w profile.yaml -o /dev/null >/dev/null
	awk '$2 == "name:" { name = $3; bid = "-" } $2 == "bid:" { bid = $3 } $1 == "hash:" { print name, bid, $2 }' profile.yaml |
		tr -d "'" >"$here/$name.blocks"
}

for machine in x86_64 aarch64; do
	input $machine
	output 16 $machine ""
	dump
	for version in 19 22; do
		output $version $machine ""
		translate
		blocks
	done
done
output 19 x86_64 -cold-first -hot-functions-at-end
output 22 x86_64 -cold-first -hot-functions-at-end
translate
output 22 x86_64 -shattered -split-strategy=all
translate

# Warm fragments need edge counts: every call is hot, and every jump lukewarm.
llvm-objdump -d --no-show-raw-insn x86_64 |
	awk '$2 ~ /^(j|call)/ && $3 ~ /^0x/ { sub(":", "", $1); print "B", $1, substr($3, 3), ($2 ~ /^call/ ? 100000 : 5), 0 }' >branches
perf2bolt x86_64 --pa -p branches -o x86_64.fdata >/dev/null
output 22 x86_64 -warm -split-strategy=cdsplit -reorder-functions=cdsort -call-scale=100
translate
grep -q '[.]warm$' "$here/$name.symbols"
