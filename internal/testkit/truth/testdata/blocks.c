// The ways for one of valgrind's blocks to end.
#include <stdio.h>

static char bytes[8];
static int shared;

int main(void) {
  // A loop small enough to unroll.
  for (volatile int i = 0; i < 100; i++)
    ;
  // A loop that starts just where the limit cuts the block before it, and is itself cut twice.
  __asm__ volatile("mov $3, %%ecx; jmp 1f; 1: .rept 60; nop; .endr; 2: .rept 130; nop; .endr; dec %%ecx; jnz 2b" ::: "ecx", "cc");
  for (unsigned long rounds = 0; rounds < 3; rounds++) {
    char *to = bytes;
    unsigned long left = rounds;
    __asm__ volatile("rep stosb" : "+D"(to), "+c"(left) : "a"(1) : "memory");
    __atomic_fetch_add(&shared, 1, __ATOMIC_SEQ_CST);
  }
  return puts("done") < 0;
}
