#include "sieve.h"

static char composite[CAPACITY];

NOINLINE static void step(unsigned prime, unsigned limit) {
  for (unsigned n = prime * prime; n < limit; n += prime)
    composite[n] = 1;
}

void sieve(unsigned limit) {
  for (unsigned n = 2; n * n < limit; n++) {
    if (!composite[n])
      step(n, limit);
  }
}

int is_prime(unsigned n) {
  return n > 1 && !composite[n];
}
