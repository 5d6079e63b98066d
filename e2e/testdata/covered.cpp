// A program for coverage, with a template, a macro, a lambda and a line that never runs.
#include <algorithm>
#include <cstdio>
#include <vector>

#define TWICE(x) ((x) + (x))

template <class T> static T square(T x) {
  return x * x;
}

int main(int argc, char **) {
  std::vector<int> values;
  for (int i = 0; i < 30; i++)
    values.push_back(i % 3 ? square(i) : TWICE(i));
  long odd = std::count_if(values.begin(), values.end(), [](int v) {
    return v % 2 == 1;
  });
  for (int i = 0; i < 7; i++)
    odd += square(0.5 * i) > 1;
  if (argc > 5)
    std::puts("never");
  std::printf("%ld\n", odd);
}
