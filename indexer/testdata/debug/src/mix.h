extern volatile unsigned sink;

__attribute__((cold, noinline)) void complain(unsigned code);
unsigned digest(unsigned n);
unsigned twin_b(unsigned n);

static inline __attribute__((always_inline)) unsigned rotate(unsigned x, unsigned by) {
  return x << by | x >> (32 - by);
}

static inline __attribute__((always_inline)) unsigned mix(unsigned x) {
  if (x == 77) {
    complain(x);
    sink = rotate(sink, 3);
  }
  return rotate(x, 5) * 2654435761u + sink;
}
