extern volatile long sink;

static const int hash[8] = {3, 1, 4, 1, 5, 9, 2, 6};

__attribute__((noinline)) static void step(long n) {
	sink ^= n;
}

long other(long n) {
	step(n);
	step(n + 1);
	return hash[n & 7];
}
