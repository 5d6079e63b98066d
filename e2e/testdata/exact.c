// Each line with a tag runs as often as the tag says, given 90 as the argument.
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

volatile long sum;
char buffer[300];

__attribute__((noinline)) void fill(char *to, unsigned long n) {
  __asm__ volatile("rep stosb" : "+D"(to), "+c"(n) : "a"(0) : "memory"); // runs 90
}

__attribute__((noinline)) void spin(long n) {
  for (volatile long i = 0; i < n; i++)
    sum += 3; // spins
}

int main(int argc, char **argv) {
  int rounds = atoi(argv[1]);
  for (volatile int i = 0; i < rounds; i++) {
    fill(buffer, sizeof buffer);
    if (i % 3 == 0)
      srand(i); // runs 30
    else
      sum -= 1; // runs 60
    if (i > 1000)
      sum *= 7; // runs 0
  }
  if (argc > 2)
    spin(atol(argv[2]));
  if (getenv("FORK") && fork() == 0) {
    sum ^= 5; // child
    return 0;
  }
  wait(NULL);
  return getenv("FORK") ? 3 : 0;
}
