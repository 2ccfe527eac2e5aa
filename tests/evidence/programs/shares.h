#pragma once

namespace geo {
struct Shape {
  virtual ~Shape() = default;
  virtual int area() const = 0;
  virtual int dump(int depth) const = 0;  // dead
  virtual int dump(const char* label) const { return *label; }
};
struct Named { virtual ~Named() = default; int id = 0; };
struct Circle : Shape { int area() const override; int dump(int) const override; };
struct Square : Named, Shape { int area() const override; int dump(int) const override; };
}

struct Clock { virtual int now() const; };
struct Step { virtual int next(); };

extern Step* current;

inline int inner(const geo::Shape& shape) { return shape.area() + 1; }  // inner
