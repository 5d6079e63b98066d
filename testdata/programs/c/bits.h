#ifndef BITS_H
#define BITS_H

#include <stdint.h>

static inline uint32_t rotate(uint32_t x, int by) {
  return x << by | x >> (32 - by);
}

static inline uint32_t mix(uint32_t hash, uint32_t value) {
  hash ^= value * 0x9e3779b1u;
  hash = rotate(hash, 13);
  return hash * 5 + 0x6b43a9b5u;
}

static inline uint32_t next_random(uint32_t *state) {
  uint32_t x = *state;
  x ^= x << 13;
  x ^= x >> 17;
  x ^= x << 5;
  *state = x;
  return x;
}

static inline int clamp(int value, int low, int high) {
  if (value < low)
    return low;
  if (value > high)
    return high;
  return value;
}

#endif
