// A test program: `program ROUNDS`. Some paths run only past 50 rounds, and some never.
#include <stdio.h>
#include <stdlib.h>

#include "bits.h"
#include "program.h"

enum { SIZE = 48 };

static uint32_t seed = 2463534242u;

NOINLINE _Noreturn void fail(const char *why) {
  fprintf(stderr, "program: %s\n", why);
  exit(1);
}

NOINLINE _Noreturn void finish(uint32_t digest) {
  printf("%08x\n", digest);
  exit(0);
}

// Three other files have a static function of this name.
NOINLINE static uint32_t step(uint32_t digest, int round) {
  if (round % 3 == 0)
    return mix(digest, round);
  return digest + clamp(round, 10, 60);
}

static int ascending(const void *a, const void *b) {
  uint8_t x = *(const uint8_t *)a;
  uint8_t y = *(const uint8_t *)b;
  return x - y;
}

NOINLINE static uint32_t sum_bytes(const uint8_t *bytes, size_t length) {
  uint32_t sum = 0;
  for (size_t i = 0; i < length; i++)
    sum = mix(sum, bytes[i]);
  return sum;
}

NOINLINE static uint32_t count_odd(const uint8_t *bytes, size_t length) {
  uint32_t odd = 0;
  for (size_t i = 0; i < length; i++) {
    if (bytes[i] & 1)
      odd = odd * 3 + 1;
  }
  return odd;
}

static uint32_t (*const passes[])(const uint8_t *, size_t) = {
    run_machine, sum_bytes, encode_digest, count_odd, run_machine,
};

// An indirect tail call.
NOINLINE static uint32_t run_pass(int round, const uint8_t *bytes, size_t length) {
  return passes[round % 5](bytes, length);
}

NOINLINE static int is_odd(unsigned n);

// Tail calls between two functions.
NOINLINE static int is_even(unsigned n) {
  if (n == 0)
    return 1;
  return is_odd(n - 1);
}

NOINLINE static int is_odd(unsigned n) {
  if (n == 0)
    return 0;
  return is_even(n - 1);
}

NOINLINE static unsigned choose(unsigned n, unsigned k) {
  if (k == 0 || k >= n)
    return 1;
  unsigned with = choose(n - 1, k - 1);
  unsigned without = choose(n - 1, k);
  return with + without;
}

NOINLINE __attribute__((cold)) static void reseed(int round) {
  seed = mix(seed, round);
  if (seed == 0)
    fail("the generator is stuck");
}

static void fill(uint8_t *bytes, int round) {
  int kinds = round < 50 ? NEGATE : TRACE;
  for (int i = 0; i < SIZE; i++) {
    uint32_t r = next_random(&seed);
    if (i > 0 && r % 4 == 0)
      bytes[i] = bytes[i - 1];
    else
      bytes[i] = (r >> 8) % kinds;
  }
}

int main(int argc, char **argv) {
  if (argc < 2)
    fail("usage: program ROUNDS");
  int rounds = atoi(argv[1]);
  struct node *tree = NULL;
  uint32_t digest = 0;
  uint8_t bytes[SIZE];
  for (int round = 0; round < rounds; round++) {
    fill(bytes, round);
    if (round % 7 == 2)
      qsort(bytes, SIZE, 1, ascending);
    digest ^= run_pass(round, bytes, SIZE);
    digest = step(digest, round);
    tree = tree_insert(tree, digest % 97);
    store_add(digest % 211);
    if (is_even(round % 11))
      digest += choose(7, round % 5);
    if (round > 50 && round % 16 == 0) {
      reseed(round);
      digest += tree_height(tree);
    }
  }
  if (argc > 2)
    tree_print(tree);
  digest = tree_digest(tree, digest);
  tree_free(tree);
  finish(mix(digest, store_digest()));
}
