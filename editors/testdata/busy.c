// A program for the editors to record. It spends half a second on line 8.
// Its loop is on one line, so that no other shares the cost.
#include <time.h>

int main(void) {
  volatile unsigned state = 1;
  while (clock() < CLOCKS_PER_SEC / 2) {
    for (int i = 0; i < 1000000; i++) state = state * 1664525 + 1013904223;
  }
  return 0;
}
