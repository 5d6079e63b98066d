// The counts of this program follow from its text: 100 rounds, of which 34 call third.
volatile long sum = 1; // valgrind reads the debug info only of a program that has data

__attribute__((noinline)) void third(int i) {
  sum += i;
}

void unused(void) {
  sum = 0;
}

__attribute__((noinline)) int main(void) {
  for (volatile int i = 0; i < 100; i++) {
    if (i % 3 == 0)
      third(i);
    else
      sum -= 1;
  }
  return 0;
}

#ifdef BARE // Without the C library, valgrind's files are small.
void _start(void) {
  main();
  __asm__ volatile("syscall" : : "a"(60), "D"(0));
}
#endif
