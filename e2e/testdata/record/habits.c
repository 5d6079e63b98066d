// Does what programs do that a sampler has to follow or could disturb. The first argument says which.
// The tests find a line by the word after its @.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/wait.h>
#include <unistd.h>

#include "spin.h"

#define CHECK(condition) \
  if (!(condition)) fprintf(stderr, "line %d: %s: %s\n", __LINE__, #condition, strerror(errno)), exit(9)

static pthread_barrier_t barrier;

static void *worker(void *busy) {
  pthread_setname_np(pthread_self(), busy ? "busy" : "idle");
  pthread_barrier_wait(&barrier);
  if (busy)
    SPIN(0.1); // @worker
  pthread_barrier_wait(&barrier); // @idle
  return NULL;
}

static void threads(void) {
  pthread_t all[200];
  pthread_barrier_init(&barrier, NULL, 200);
  for (long i = 0; i < 200; i++)
    CHECK(pthread_create(&all[i], NULL, worker, (void *)(long)(i % 50 == 0)) == 0);
  for (int i = 0; i < 200; i++)
    pthread_join(all[i], NULL);
}

static void children(void) {
  for (int n = 0; n < 20; n++) {
    if (fork() == 0) {
      SPIN(0.02); // @child
      _exit(0);
    }
    CHECK(wait(NULL) > 0);
  }
}

// Prints how long each of its two lines took.
static void waits(void) {
  double start = seconds(CLOCK_MONOTONIC);
  usleep(1000000); // @sleep
  double woke = seconds(CLOCK_MONOTONIC);
  SPIN_BY(CLOCK_MONOTONIC, 0.5); // @compute
  printf("%f %f\n", woke - start, seconds(CLOCK_MONOTONIC) - woke);
}

// Makes the calls that a stop would break, and fails if one is not as it is alone.
static void calls(void) {
  static char bytes[4 << 20];
  int poller = epoll_create1(0), zero = open("/dev/zero", O_RDONLY), ends[2];
  struct epoll_event event;
  sigset_t never;
  sigemptyset(&never);
  sigaddset(&never, SIGUSR2);
  for (int n = 0; n < 50; n++) {
    if (fork() == 0) // its SIGCHLD is ignored, and must not end the wait
      usleep(500), _exit(0);
    double start = seconds(CLOCK_MONOTONIC);
    CHECK(epoll_wait(poller, &event, 1, 2) == 0);
    CHECK(sigtimedwait(&never, NULL, &(struct timespec){0, 1000000}) < 0 && errno == EAGAIN);
    CHECK(usleep(1000) == 0);
    CHECK(seconds(CLOCK_MONOTONIC) - start >= 0.004);
    CHECK(read(zero, bytes, sizeof bytes) == sizeof bytes);
    CHECK(wait(NULL) > 0);
  }

  for (size_t i = 0; i < sizeof bytes; i++)
    bytes[i] = i % 251;
  CHECK(pipe(ends) == 0);
  if (fork() == 0) {
    static char part[1 << 16];
    size_t at = 0;
    close(ends[1]);
    for (ssize_t n; (n = read(ends[0], part, sizeof part)) > 0;)
      for (ssize_t i = 0; i < n; i++)
        CHECK(part[i] == bytes[at++ % sizeof bytes]);
    CHECK(at == 8 * sizeof bytes);
    _exit(0);
  }
  for (int n = 0; n < 8; n++)
    CHECK(write(ends[1], bytes, sizeof bytes) == sizeof bytes);
  close(ends[1]);
  int status;
  CHECK(wait(&status) > 0 && status == 0);
}

static volatile sig_atomic_t interrupts;

static void interrupted(int signal) { interrupts += signal == SIGINT; }

// Works until SIGINT, says how many came, and exits with 5.
static void serve(void) {
  signal(SIGINT, interrupted);
  SPIN(0.05);
  printf("%d\n", getpid());
  fflush(stdout);
  for (double end = seconds(CLOCK_MONOTONIC) + 60; !interrupts && seconds(CLOCK_MONOTONIC) < end;)
    SPIN(0.01); // @serve
  SPIN(0.05);
  printf("interrupts: %d\n", interrupts);
  exit(5);
}

int main(int argc, char **argv) {
  CHECK(argc > 1);
  if (!strcmp(argv[1], "threads"))
    threads();
  else if (!strcmp(argv[1], "children"))
    children();
  else if (!strcmp(argv[1], "waits"))
    waits();
  else if (!strcmp(argv[1], "calls"))
    calls();
  else if (!strcmp(argv[1], "serve"))
    serve();
  else if (!strcmp(argv[1], "plugin"))
    ((void (*)(void))dlsym(dlopen("./plugin.so", RTLD_NOW), "work"))();
  else
    SPIN(0.1); // @spin
  if (!strcmp(argv[1], "crash"))
    raise(SIGKILL);
  return 0;
}
