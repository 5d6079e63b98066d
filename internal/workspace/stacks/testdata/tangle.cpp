// A program whose stacks are hard to unwind: threads, signal handlers,
// exceptions, callbacks from the C library, realigned and variable frames, and the vDSO.
#include <alloca.h>
#include <signal.h>
#include <time.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

static volatile unsigned sink;

__attribute__((noinline)) static void spin(int n) {
  for (int i = 0; i < n; i++) sink = sink * 3 + i;
}

static void handler(int) {
  spin(4000);
  sink = sink + 1;
}

__attribute__((noinline)) static void signals() {
  for (int i = 0; i < 20; i++) raise(SIGUSR1);
}

__attribute__((noinline)) static int descend(int depth) {
  std::string guard(40, 'x');
  if (depth == 0) throw std::runtime_error("bottom");
  return descend(depth - 1) + guard[sink % 40];
}

__attribute__((noinline)) static void exceptions() {
  for (int i = 0; i < 20; i++) {
    try {
      descend(i % 5);
    } catch (const std::exception &) {
      spin(200);
    }
  }
}

__attribute__((noinline)) static void realigned(int n) {
  alignas(64) volatile char aligned[64];
  volatile char *variable = static_cast<char *>(alloca(n));
  aligned[0] = variable[0] = 1;
  spin(40000);
  sink = aligned[0] + variable[0];
}

__attribute__((noinline)) static void library() {
  std::vector<int> numbers(1500);
  for (int &n : numbers) n = sink = sink * 1103515245 + 12345;
  qsort(numbers.data(), numbers.size(), sizeof(int), [](const void *a, const void *b) { return memcmp(a, b, sizeof(int)); });
  std::map<std::string, int> counts;
  for (int i = 0; i < 400; i++) counts["a key that is too long to be inline " + std::to_string(numbers[i])]++;
  timespec now;
  for (int i = 0; i < 2000; i++) clock_gettime(CLOCK_MONOTONIC, &now);
}

static void work(int rounds) {
  for (int i = 0; i < rounds; i++) {
    signals();
    exceptions();
    realigned(16 + i % 64);
    library();
  }
}

int main(int, char **argv) {
  signal(SIGUSR1, handler);
  int rounds = atoi(argv[1]);
  std::thread first(work, rounds), second(work, rounds);
  work(rounds);
  first.join();
  second.join();
}
