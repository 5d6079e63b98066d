// `app ROUNDS` works in three threads. All reach scramble, each by another way.
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "mix.h"

#define NOINLINE __attribute__((noinline))

static unsigned rounds;

NOINLINE static unsigned scramble(unsigned x) {
  for (unsigned i = 0; i < rounds; i++)
    x = mix(x + i);
  return x;
}

NOINLINE static unsigned descend(unsigned depth, unsigned x) {
  if (depth == 0)
    return scramble(x) + 1;
  unsigned left = descend(depth - 1, x);
  unsigned right = descend(depth - 1, left);
  return mix(left ^ right);
}

static inline unsigned checksum(unsigned x) {
  x = scramble(x);
  for (unsigned i = 0; i < rounds; i++)
    x = rotate(x) * 31 + i;
  return x;
}

static void *walker(void *result) {
  pthread_setname_np(pthread_self(), "walker");
  *(unsigned *)result = descend(2, 1);
  return NULL;
}

static void *hasher(void *result) {
  pthread_setname_np(pthread_self(), "hasher");
  *(unsigned *)result = checksum(2);
  return NULL;
}

int main(int argc, char **argv) {
  rounds = argc > 1 ? atoi(argv[1]) : 0;
  pthread_t threads[2];
  unsigned results[2];
  pthread_create(&threads[0], NULL, walker, &results[0]);
  pthread_create(&threads[1], NULL, hasher, &results[1]);
  unsigned digest = scramble(3);
  pthread_join(threads[0], NULL);
  pthread_join(threads[1], NULL);
  printf("%08x\n", digest ^ results[0] ^ results[1]);
  return 0;
}
