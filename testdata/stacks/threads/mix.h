static inline unsigned rotate(unsigned x) {
  return x << 13 | x >> 19;
}

static inline unsigned mix(unsigned x) {
  x *= 2654435761u;
  return rotate(x) ^ x >> 7;
}
