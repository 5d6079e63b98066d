// A test program: `program ROUNDS`. Some paths run only past 50 rounds, and some never.
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <functional>
#include <iterator>

#include "program.h"

NOINLINE void fail(const char *why) {
  std::fprintf(stderr, "program: %s\n", why);
  std::exit(1);
}

[[noreturn]] NOINLINE static void finish(uint32_t digest) {
  std::printf("%08x\n", digest);
  std::exit(0);
}

// Two other files have a static function of this name and type.
NOINLINE static uint32_t step(uint32_t digest, uint32_t value) {
  if (value % 3 == 0)
    return mix(digest, value);
  return digest + value;
}

NOINLINE static std::string expression(Random &random, int depth, int round) {
  if (depth == 0 || random.below(4) == 0)
    return std::to_string(random.below(12));
  std::string left = expression(random, depth - 1, round);
  std::string right = expression(random, depth - 1, round);
  char op = "+-*/%&|?"[random.below(round < 50 ? 6 : 8)];
  return "( " + left + ' ' + op + ' ' + right + " )";
}

NOINLINE static long try_evaluate(const std::string &source) {
  try {
    return calc::evaluate(source);
  } catch (const calc::Error &error) {
    return error.what()[0];
  } catch (const std::domain_error &) {
    return -1;
  } catch (...) {
    fail("unexpected exception");
  }
}

// An indirect tail call.
NOINLINE static double measure(const geometry::Shape &shape) {
  return shape.area();
}

int main(int argc, char **argv) {
  if (argc < 2)
    fail("usage: program ROUNDS");
  int rounds = std::atoi(argv[1]);
  Random random;
  Window<long, 8> results;
  Window<double, 5> areas;
  std::vector<std::unique_ptr<geometry::Shape>> shapes;
  std::vector<std::string> words;
  std::deque<std::function<uint32_t(uint32_t)>> pending;
  uint32_t digest = 0;
  for (int round = 0; round < rounds; round++) {
    std::string source = expression(random, 3, round);
    results.add(try_evaluate(source));
    digest = step(digest, results.largest());

    shapes.push_back(geometry::make(random.below(round < 50 ? 2 : 3), random.below(40)));
    areas.add(measure(*shapes.back()));
    digest = step(digest, areas.largest());

    if (round % 4 == 0) {
      auto more = text::split(source);
      std::move(more.begin(), more.end(), std::back_inserter(words));
      pending.emplace_back([round](uint32_t d) { return mix(d, round); });
    }
    if (round > 50 && round % 16 == 0) {
      digest ^= geometry::digest(shapes);
      pending.emplace_front([&words](uint32_t d) { return d + words.size(); });
    }
    if (pending.size() > 3) {
      digest = pending.front()(digest);
      pending.pop_front();
    }
  }
  if (argc > 2) {
    for (const auto &word : words)
      std::puts(word.c_str());
  }
  finish(digest ^ geometry::digest(shapes) ^ text::digest(words));
}
