// Run-length coding. store/table.c has the same file name and a static function of the same name.
#include "../bits.h"
#include "../program.h"

NOINLINE static size_t step(const uint8_t *in, size_t left) {
  size_t run = 1;
  while (run < left && in[run] == in[0])
    run++;
  return run;
}

size_t encode(const uint8_t *in, size_t length, uint8_t *out) {
  size_t written = 0;
  for (size_t at = 0; at < length;) {
    size_t run = step(in + at, length - at);
    if (run > 255)
      fail("the run is too long");
    if (run > 1) {
      out[written++] = 0xff;
      out[written++] = run;
    }
    out[written++] = in[at];
    at += run;
  }
  return written;
}

uint32_t encode_digest(const uint8_t *in, size_t length) {
  uint8_t out[256];
  size_t written = encode(in, length, out);
  uint32_t digest = written;
  for (size_t i = 0; i < written; i++)
    digest = mix(digest, out[i]);
  return digest;
}
