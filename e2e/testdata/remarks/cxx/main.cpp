#include "third_party/fold.h"

typedef float number;
const int size = 1 << 14;
number values[size];
long counts[size];
volatile int length = size, sink;

__attribute__((noinline)) number total(int n) {
  sink = fold(counts, counts + n);
  return fold(values, values + n); // hot
}

__attribute__((noinline)) float seldom(const float *list, int n) {
  return fold(list, list + n); // cold
}

int main() {
  float few[3] = {1, 2, 3};
  sink = seldom(few, length & 3);
  for (int round = 0; round < 8000; round++) {
    values[round % size] = sink;
    sink = total(length);
  }
}
