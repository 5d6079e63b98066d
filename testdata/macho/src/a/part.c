#include "../mix.h"

int puts(const char *);

__attribute__((noinline)) static unsigned step(unsigned x) { return mix(x) + 7; }

unsigned unused(unsigned x) { return mix(x) * 3; }

unsigned digest(const char *text) {
  unsigned sum = 0;
  for (; *text; text++)
    sum = step(sum) + *text;
  if (sum == 0)
    puts("empty");
  return sum;
}
