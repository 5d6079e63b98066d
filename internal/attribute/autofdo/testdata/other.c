#include "shared.h"

volatile unsigned sink;

NOINLINE static unsigned step(unsigned n) {
  return n ^ n >> 3;
}

unsigned scramble(unsigned n) {
#ifdef CHANGED
  if (n % 2)
    sink = n;
#endif
  sink = step(n);
  return sink + 7;
}
