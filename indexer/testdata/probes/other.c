extern volatile int sink;

__attribute__((noinline)) static int step(int n) {
	if (n & 1) sink = n;
	return sink + 2;
}

int other(int n) { return step(n) + 1; }
