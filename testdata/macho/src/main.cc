#include "mix.h"

extern "C" {
int printf(const char *, ...);
unsigned digest(const char *);
unsigned choose(int, unsigned);
unsigned seed = 5;
}

namespace work {
template <typename F> unsigned repeat(int times, F f) {
  unsigned total = 0;
  for (int i = 0; i < times; i++)
    total += f(i);
  return total;
}

__attribute__((noinline)) unsigned spin(int times) {
  return repeat(times, [](int i) { return mix(i + seed) % 1009; });
}
} // namespace work

int main(int argc, char **argv) {
  unsigned total = work::spin(argc * 1000000);
  total += digest(argv[0]);
  printf("%u\n", choose(argc, total));
}
