// Spends its time in the standard library, on behalf of a few lines. The argument is the number of rounds.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

static unsigned state = 1;

static unsigned next() { return (state = state * 1664525 + 1013904223) >> 8; }

int main(int, char **argv) {
  size_t total = 0;
  for (int round = std::atoi(argv[1]); round > 0; round--) {
    std::vector<std::string> words;
    for (int i = 0; i < 5000; i++)
      words.push_back("a rather long word " + std::to_string(next() % 2000));
    std::map<std::string, int> counts;
    for (const auto &word : words)
      counts[word]++;
    std::sort(words.begin(), words.end());
    total += counts.size() + words[0].size();
  }
  std::printf("%zu\n", total);
}
