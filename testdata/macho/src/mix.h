#pragma once

static inline unsigned rotate(unsigned x, int by) { return x << by | x >> (32 - by); }

static inline unsigned mix(unsigned x) {
  x *= 2654435761u;
  return x ^ rotate(x, 13);
}
