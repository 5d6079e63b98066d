#include <stdlib.h>
#include <string.h>

volatile long sink;
long other(long);

// other.c has a function of this name too. Only this one gets a cold part.
__attribute__((noinline)) static void step(long n) {
	if (n > 50) {
		sink += n / 3;
		sink ^= n / 7;
	}
	sink += n;
}

// other.c has a table of this name, at a lower address.
__attribute__((noinline)) static void hash(long n) {
	sink ^= n * 31;
}

// The training run never gets here.
__attribute__((noinline)) void untrained(long n) {
	sink -= n * 5;
}

int main(int argc, char **argv) {
	for (long n = atol(argv[1]); n > 0; n--) {
		step(n);
		hash(other(n));
		if (n > 40)
			untrained(n);
		sink += strlen(argv[n & 1]);
	}
	return 0;
}
