"""Copies a perf.data file without the features that describe the machine."""

import struct
import sys

KEPT = {2, 12, 27}  # build IDs, event names, compression
FEATURE_RECORD = 80

data = bytearray(sys.stdin.buffer.read())
if struct.unpack_from("<Q", data, 8) == (16,):
    out, at = data[:16], 16
    while at < len(data):
        kind, _, size = struct.unpack_from("<IHH", data, at)
        if kind != FEATURE_RECORD or struct.unpack_from("<Q", data, at + 8)[0] in KEPT:
            out += data[at : at + size]
        at += size
else:
    end = sum(struct.unpack_from("<QQ", data, 40))
    (bits,) = struct.unpack_from("<Q", data, 72)
    present = [bit for bit in range(64) if bits >> bit & 1]
    kept = {bit: struct.unpack_from("<QQ", data, end + 16 * i) for i, bit in enumerate(present) if bit in KEPT}
    out, contents = data[:end], b""
    struct.pack_into("<Q", out, 72, sum(1 << bit for bit in kept))
    for offset, size in kept.values():
        out += struct.pack("<QQ", end + 16 * len(kept) + len(contents), size)
        contents += data[offset : offset + size]
    out += contents
sys.stdout.buffer.write(out)
