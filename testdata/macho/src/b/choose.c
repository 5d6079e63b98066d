#include "../mix.h"

extern unsigned seed;
_Thread_local unsigned calls;

__attribute__((noinline)) static unsigned step(unsigned x) { return mix(x + seed); }

unsigned choose(int kind, unsigned x) {
  calls++;
  switch (kind) {
  case 0: return step(x);
  case 1: return x / 7;
  case 2: return mix(x) + 2;
  case 3: return x * seed;
  case 4: return x - 9;
  }
  return 0;
}
