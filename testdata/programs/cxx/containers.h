#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <stdexcept>

#define NOINLINE __attribute__((noinline))

inline uint32_t mix(uint32_t hash, uint32_t value) {
  hash ^= value * 0x9e3779b1u;
  hash = hash << 13 | hash >> 19;
  return hash * 5 + 0x6b43a9b5u;
}

class Random {
public:
  uint32_t below(uint32_t limit) {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    return (state >> 4) % limit;
  }

private:
  uint32_t state = 2463534242u;
};

template <typename T, size_t N> class Window {
public:
  void add(T value) {
    values[next] = value;
    if (++next == N) {
      next = 0;
      full = true;
    }
  }

  NOINLINE T largest() const {
    size_t size = full ? N : next;
    if (size == 0)
      throw std::logic_error("the window is empty");
    T best = values[0];
    for (size_t i = 1; i < size; i++) {
      if (best < values[i])
        best = values[i];
    }
    return best;
  }

private:
  std::array<T, N> values{};
  size_t next = 0;
  bool full = false;
};

template <typename Range, typename Weigh> uint32_t fold(const Range &range, Weigh weigh) {
  uint32_t digest = 0;
  for (const auto &item : range)
    digest = mix(digest, weigh(item));
  return digest;
}
