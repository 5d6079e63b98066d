// Virtual calls and sorting. text/digest.cpp has the same file name and a static function of the same name.
#include <algorithm>
#include <set>

#include "../program.h"

NOINLINE static uint32_t step(uint32_t digest, uint32_t value) {
  while (value > 100)
    value /= 3;
  return digest * 33 + value;
}

namespace geometry {
namespace {

struct Square : Shape {
  explicit Square(double side) : side(side) {}
  double area() const override { return side * side; }
  double side;
};

struct Circle : Shape {
  explicit Circle(double radius) : radius(radius) {}
  double area() const override { return 3.14159 * radius * radius; }
  double radius;
};

struct Frame : Shape {
  explicit Frame(unsigned size) : outer(make(0, size + 2)), hole(make(size % 2, size / 2)) {}
  double area() const override {
    double whole = outer->area();
    return whole - hole->area();
  }
  std::unique_ptr<Shape> outer, hole;
};

} // namespace

std::unique_ptr<Shape> make(unsigned kind, unsigned size) {
  if (kind == 0)
    return std::make_unique<Square>(size);
  if (kind == 1)
    return std::make_unique<Circle>(size);
  if (kind == 2)
    return std::make_unique<Frame>(size);
  throw std::invalid_argument("unknown shape");
}

uint32_t digest(std::vector<std::unique_ptr<Shape>> &shapes) {
  std::sort(shapes.begin(), shapes.end(), [](const auto &a, const auto &b) {
    return a->area() < b->area();
  });
  std::set<uint32_t> sizes;
  for (const auto &shape : shapes)
    sizes.insert(step(0, shape->area()));
  if (shapes.size() > 50)
    shapes.erase(shapes.begin(), shapes.begin() + 20);
  return fold(sizes, [](uint32_t size) { return size * size; });
}

} // namespace geometry
