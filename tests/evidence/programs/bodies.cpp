#include "shares.h"

static volatile int noise;

int geo::Circle::area() const { return noise + 3; }
int geo::Circle::dump(int depth) const { return noise * depth + 5; }
int geo::Square::area() const { return noise + 4; }
int geo::Square::dump(int depth) const { return depth > noise ? depth / 7 : id; }
int Clock::now() const { return noise + 1; }
int Step::next() { return noise + 2; }
