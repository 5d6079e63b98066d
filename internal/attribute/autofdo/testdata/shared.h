#define NOINLINE __attribute__((noinline))

extern volatile unsigned sink;
unsigned scramble(unsigned n);

static inline unsigned digit_sum(unsigned n) {
  unsigned sum = 0;
  do {
    sink = sum += n % 10;
    n /= 10;
  } while (n > 0);
  return sum;
}
