double sqrt(double);
int elsewhere(int);

float floats(float *a, int n) { float s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }
void add(int *a, int *b, int n) { for (int i = 0; i < n; i++) a[i] += b[i]; }
void prefix(int *a, int n) { for (int i = 1; i < n; i++) a[i] += a[i - 1] * 3; }
void calls(int *a, int n) { for (int i = 0; i < n; i++) a[i] = elsewhere(a[i]); }
int find(int *a, int n) { for (int i = 0; i < n; i++) if (a[i] == 3) return i; return -1; }
void histogram(int *h, unsigned char *a, int n) { for (int i = 0; i < n; i++) h[a[i]]++; }
void roots(double *a, int n) { for (int i = 0; i < n; i++) a[i] = sqrt(a[i]); }
unsigned hash(unsigned *a, int n) { unsigned h = 1; for (int i = 0; i < n; i++) h = h * 31 + a[i]; return h; }
void divide(int *a, int k, int n) { for (int i = 0; i < n; i++) a[i] /= k; }

#define FOUR(x) x = elsewhere(elsewhere(elsewhere(elsewhere(x))))
int large(int x) { FOUR(x); FOUR(x); FOUR(x); FOUR(x); FOUR(x); FOUR(x); return x; }
int caller(int x) { return large(x) + 1; }
