#include "../mix.h"

static __attribute__((noinline)) unsigned helper(unsigned n) { return n / (sink + 3); }

__attribute__((noinline)) unsigned twin_b(unsigned n) {
  return n * 31 + sink;
}

unsigned digest(unsigned n) {
  while (n > 9 && sink)
    n = mix(helper(n));
  return n;
}
