// Strings and maps. geometry/digest.cpp has the same file name and a static function of the same name.
#include <algorithm>
#include <map>
#include <unordered_map>

#include "../program.h"

NOINLINE static uint32_t step(uint32_t digest, uint32_t value) {
  if (value >= '0' && value <= '9')
    return digest * 10 + (value - '0');
  return mix(digest, value);
}

namespace text {

std::vector<std::string> split(const std::string &line) {
  std::vector<std::string> words;
  std::string word;
  for (char c : line) {
    if (c != ' ') {
      word += c;
    } else if (!word.empty()) {
      words.push_back(word);
      word.clear();
    }
  }
  if (!word.empty())
    words.push_back(std::move(word));
  return words;
}

uint32_t digest(const std::vector<std::string> &words) {
  std::map<std::string, int> uses;
  std::unordered_map<uint32_t, int> hashes;
  for (const auto &word : words) {
    uses[word]++;
    uint32_t hash = 0;
    for (char c : word)
      hash = step(hash, c);
    hashes[hash]++;
  }
  std::vector<std::pair<std::string, int>> ranked(uses.begin(), uses.end());
  std::stable_sort(ranked.begin(), ranked.end(), [](const auto &a, const auto &b) {
    return a.second > b.second;
  });
  return hashes.size() + fold(ranked, [](const auto &entry) { return entry.second; });
}

} // namespace text
