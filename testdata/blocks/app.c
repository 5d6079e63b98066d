#include <stdlib.h>

long first(long), second(long), third(long);

static long twice(long n) {
	if (n % 3)
		return 2 * n;
	return second(n);
}

__attribute__((noinline)) static long step(long n) {
	return n > 4 ? twice(n) + 1 : n;
}

long (*volatile chosen)(long);

int main(int argc, char **argv) {
	long sum = 0;
	chosen = third;
	for (long n = atol(argv[1]); n > 0; n--) {
		sum += step(n);
		if (n > 50)
			sum += chosen(n);
		sum += first(n);
	}
	return sum == 0;
}
