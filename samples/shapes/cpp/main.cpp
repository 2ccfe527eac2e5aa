#include <cstdio>
#include <memory>
#include <vector>

#include "shapes.h"

static double total_area(const std::vector<std::unique_ptr<Shape>>& shapes) {
  double total = 0;
  for (const auto& shape : shapes) {
    total += shape->area();  // devirt: max-targets(2)
  }
  return total;
}

static double ring_area(const Circle& outer, const Circle& inner) { return outer.area() - inner.area(); }

static std::unique_ptr<Shape> make_tile() { return std::make_unique<Square>(1); }

int main() {
  std::vector<std::unique_ptr<Shape>> shapes;
  shapes.push_back(std::make_unique<Circle>(2));
  shapes.push_back(std::make_unique<Square>(3));
  std::unique_ptr<Shape> tile = make_tile();
  std::printf("%.0f tiles\n", (total_area(shapes) + ring_area(Circle(5), Circle(4))) / tile->area());
}
