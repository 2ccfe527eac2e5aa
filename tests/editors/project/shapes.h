#pragma once

struct Shape {
  virtual int area() const = 0;
  virtual int corners() const { return 0; }
};

struct Circle : Shape {
  int area() const override;
};
