#include "shared.h"

NOINLINE static unsigned step(unsigned n) {
  return n * 3 + 1;
}

static unsigned twice(unsigned n) { return 2 * n; }
static unsigned square(unsigned n) { return n * n; }
static unsigned (*volatile operations[])(unsigned) = {twice, square, twice};

NOINLINE unsigned classify(unsigned n) {
  if (n % 4 == 0)
    return step(n) ^ 5;
  return operations[n % 3](n) + 1;
}

int main(void) {
  unsigned digest = 0;
  for (unsigned n = 1; n <= 300; n++) {
    digest += classify(n);
    digest += digit_sum(n);
    if (n % 10 == 0)
      digest = scramble(digest);
  }
  return digest == 1;
}
