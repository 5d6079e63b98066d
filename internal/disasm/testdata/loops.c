// Loops of many kinds over many types, for a compiler to vectorize.
#define LOOPS(T, N) \
  void add_##N(T *restrict a, T *b, int n) { for (int i = 0; i < n; i++) a[i] += b[i] * 3; } \
  void divide_##N(T *restrict a, T *b, int n) { for (int i = 0; i < n; i++) a[i] = b[i] / 7; } \
  void clamp_##N(T *restrict a, int n) { for (int i = 0; i < n; i++) if (a[i] > 100) a[i] = 100; } \
  void gather_##N(T *restrict a, T *b, int *k, int n) { for (int i = 0; i < n; i++) a[i] = b[k[i]]; } \
  void widen_##N(double *restrict a, T *b, int n) { for (int i = 0; i < n; i++) a[i] = b[i]; } \
  void reverse_##N(T *restrict a, T *b, int n) { for (int i = 0; i < n; i++) a[i] = b[n - i]; } \
  int count_##N(T *a, T *b, int n) { int c = 0; for (int i = 0; i < n; i++) c += a[i] < b[i]; return c; } \
  T dot_##N(T *a, T *b, int n) { T s = 0; for (int i = 0; i < n; i++) s += a[i] * b[i]; return s; } \
  T most_##N(T *a, int n) { T m = 0; for (int i = 0; i < n; i++) m = a[i] > m ? a[i] : m; return m; }

LOOPS(signed char, i8)
LOOPS(unsigned short, u16)
LOOPS(int, i32)
LOOPS(unsigned long, u64)
LOOPS(float, f32)
LOOPS(double, f64)

long exchange(long *p, int *q, char *r, long v) {
  __atomic_compare_exchange_n(p, &v, 1, 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
  return __atomic_fetch_add(q, 1, __ATOMIC_RELAXED) + __atomic_exchange_n(r, 2, __ATOMIC_RELEASE) + v;
}
