#include <time.h>

static inline double seconds(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

// SPIN computes on its own line until a clock has advanced by some seconds.
#define SPIN_BY(clock, length)                                        \
  for (double end = seconds(clock) + (length); seconds(clock) < end;) \
    for (volatile int i = 0; i < 20000; i++)
#define SPIN(length) SPIN_BY(CLOCK_THREAD_CPUTIME_ID, length)
