// `app LIMIT` prints a digest of the primes below LIMIT.
#include <stdio.h>
#include <stdlib.h>

#include "digits.h"
#include "sieve.h"

NOINLINE _Noreturn static void usage(void) {
  fputs("usage: app LIMIT\n", stderr);
  exit(2);
}

NOINLINE static unsigned step(unsigned digest, unsigned prime) {
  if (prime > 500 && is_prime(prime - 2))
    printf("twins %u\n", prime);
  return digest * 31 + digit_sum(prime);
}

int main(int argc, char **argv) {
  if (argc != 2)
    usage();
  unsigned limit = strtoul(argv[1], NULL, 10);
  if (limit > CAPACITY)
    usage();
  sieve(limit);
  unsigned digest = digit_sum(limit);
  for (unsigned n = 0; n < limit; n++) {
    if (is_prime(n))
      digest = step(digest, n);
  }
  printf("%08x\n", digest);
  return 0;
}
