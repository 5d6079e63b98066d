#include "mix.h"

volatile unsigned sink;

void complain(unsigned code) { sink = code; }

static __attribute__((noinline)) unsigned helper(unsigned n) { return n * sink + 1; }

__attribute__((noinline)) unsigned twin_a(unsigned n) {
  return n * 31 + sink;
}

__attribute__((noinline)) unsigned step(unsigned n) {
  unsigned sum = 0;
  for (unsigned i = 0; i < n; i++)
    sum += mix(i) ^ mix(sum);
  return sum + helper(n);
}

unsigned stride(unsigned) __attribute__((weak, alias("step")));

#ifdef WITH_UNUSED
// Once discarded it lies at 0, and is long enough to reach over the real code.
void unused(void) { sink = mix(sink); __asm__(".skip 16384"); sink = mix(sink); }
#endif

void _start(void) {
  for (;;)
    sink = step(sink) + digest(sink) + twin_a(sink) + twin_b(sink);
}
