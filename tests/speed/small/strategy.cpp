// One object, chosen at run time, applied to every pixel.
#include <cstdio>

struct Filter {
  virtual unsigned apply(unsigned pixel) const = 0;
};
struct Invert : Filter {
  unsigned apply(unsigned pixel) const override { return 255 - pixel; }
};
struct Halve : Filter {
  unsigned apply(unsigned pixel) const override { return pixel / 2; }
};
struct Darken : Filter {
  unsigned apply(unsigned pixel) const override { return pixel & 63; }
};
struct Clear : Filter {
  unsigned apply(unsigned) const override { return 0; }
};

unsigned image[1024];

__attribute__((noinline)) unsigned brightness(const Filter& filter) {
  unsigned sum = 0;
  for (int i = 0; i < 1024; ++i) {
    sum += filter.apply(image[i]);
  }
  return sum;
}

int main(int count, char**) {
  Invert invert;
  Halve halve;
  Darken darken;
  Clear clear;
  const Filter* filters[] = {&halve, &invert, &darken, &clear};
  unsigned sum = 0;
  for (int round = 0; round < 100000; ++round) {
    image[round % 1024] = round % 256;
    sum += brightness(*filters[count % 4]);
  }
  std::printf("%u\n", sum);
}
