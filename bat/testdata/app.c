// A freestanding program, so that it links for any target. It is compiled twice,
// with and without SECOND, which gives two static functions named step.
#define KEEP __attribute__((noinline))

extern volatile int sink;
int first(int), second(int);

KEEP static int step(int n) {
#ifdef SECOND
	if (n % 5 == 4) sink = n * 9;
#endif
	for (int i = 0; i < n; i++) {
		if (sink & 1) sink += i;
		else if (sink > 1000) sink = n / (i + 3);
	}
	return sink;
}

#ifdef SECOND
KEEP int second(int n) { return n > 50 ? step(n) * step(n + 1) : step(n) + 2; }
#else
volatile int sink;

KEEP int first(int n) {
	switch (n & 7) {
	case 0: return step(n) + 1;
	case 1: sink = 3; break;
	case 2: sink ^= n; return second(n);
	case 3: sink -= 7; break;
	case 5: return step(sink) * 5;
	}
	return n;
}

// A function with a second entry point.
int outer(int), inner(int);
__asm__(".text\n.globl outer, inner\n.type outer,%function\n.type inner,%function\n"
#ifdef __aarch64__
	"outer: add w0, w0, 1\n cbz w0, inner\n ret\ninner: add w0, w0, 2\n ret\n"
#else
	"outer: leal 1(%rdi), %eax\n testl %eax, %eax\n jz inner\n ret\ninner: leal 2(%rdi), %eax\n ret\n"
#endif
	".size outer, .-outer\n");

void _start(void) {
	for (int i = 0;; i++) sink += first(i) + second(i) + outer(i) + inner(i);
}
#endif
