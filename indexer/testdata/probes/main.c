// With other.c, a freestanding program with nested inlining, an indirect call,
// a cold path, dead code, and two static functions named step.
#define KEEP __attribute__((noinline))

volatile int sink;
int other(int);
int (*volatile hook)(int) = other;

static int clamp(int n) {
	if (n > 100) sink = n;
	return n & 127;
}

static int mix(int n) { return clamp(n) + clamp(n * 3); }

KEEP static int step(int n) {
	for (int i = 0; i < n; i++) sink += mix(i);
	return sink;
}

KEEP int unused(int n) { return n > 3 ? hook(n) + sink : mix(n); }

KEEP int entry(int n) {
	if (__builtin_expect(sink == 77, 0)) sink = hook(n) * hook(sink);
	return step(n) + other(n);
}

void _start(void) {
	for (int i = 0;; i++) sink = entry(i);
}
