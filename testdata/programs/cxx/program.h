#pragma once

#include <memory>
#include <string>
#include <vector>

#include "containers.h"

[[noreturn]] void fail(const char *why);

namespace calc {
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};
long evaluate(const std::string &source);
} // namespace calc

namespace geometry {
struct Shape {
  virtual ~Shape() = default;
  virtual double area() const = 0;
};
std::unique_ptr<Shape> make(unsigned kind, unsigned size);
uint32_t digest(std::vector<std::unique_ptr<Shape>> &shapes);
} // namespace geometry

namespace text {
std::vector<std::string> split(const std::string &line);
uint32_t digest(const std::vector<std::string> &words);
} // namespace text
