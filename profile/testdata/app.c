#include <stdio.h>
#include <stdlib.h>
static inline unsigned mix(unsigned x) { return x * 2654435761u >> 7; }
__attribute__((noinline)) static unsigned collatz(unsigned n) {
  unsigned steps = 0;
  for (; n > 1; steps++)
    n = n & 1 ? 3 * n + 1 : n / 2;
  return steps;
}
static int order(const void *a, const void *b) { return *(int *)a - *(int *)b; }
__attribute__((noinline)) unsigned work(unsigned n) {
  unsigned sum = 0;
  for (unsigned i = 1; i <= n; i++)
    sum += collatz(mix(i) % 1000);
  return sum;
}
int main(int argc, char **argv) {
  int v[] = {work(atoi(argv[1])), 3, argc};
  qsort(v, 3, sizeof *v, order);
  printf("%d\n", v[2]);
}
