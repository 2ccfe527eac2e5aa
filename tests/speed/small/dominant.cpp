// A container of owning pointers, nearly all to one class.
#include <cstdio>
#include <memory>
#include <vector>

struct Shape {
  virtual ~Shape() = default;
  virtual int area() const = 0;
};
struct Square : Shape {
  int side = 3;
  int area() const override { return side * side; }
};
struct Dot : Shape {
  int area() const override { return 1; }
};
struct Line : Shape {
  int area() const override { return 2; }
};
struct Star : Shape {
  int area() const override { return 5; }
};

long total(const std::vector<std::unique_ptr<Shape>>& shapes) {
  long sum = 0;
  for (const auto& shape : shapes) {
    sum += shape->area();
  }
  return sum;
}

int main() {
  std::vector<std::unique_ptr<Shape>> shapes;
  for (int i = 0; i < 500; ++i) shapes.push_back(std::make_unique<Square>());
  shapes[100] = std::make_unique<Dot>();
  shapes[200] = std::make_unique<Line>();
  shapes[300] = std::make_unique<Star>();
  long sum = 0;
  for (int round = 0; round < 200000; ++round) {
    sum += total(shapes);
    asm volatile("" ::: "memory");
  }
  std::printf("%ld\n", sum);
}
