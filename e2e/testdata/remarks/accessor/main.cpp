// The hottest line of the loop is in a function that was inlined into it.
const int size = 1 << 14;
float values[size];
volatile int length = size, sink;

inline float add(float sum, float value) { return (((sum + value) / 3 + 1) / 5 + 1) / 7; } // hot

__attribute__((noinline)) float total(int n) {
  float sum = 0;
  for (int i = 0; i < n; i++)
    sum = add(sum, values[i]);
  return sum;
}

int main() {
  for (int round = 0; round < 600; round++) {
    values[round % size] = sink;
    sink = total(length);
  }
}
