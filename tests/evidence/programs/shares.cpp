// Each call that the tests look at has a comment with its name.
#include "shares.h"

#define APART __attribute__((noinline))

using namespace geo;

static int pair(int one, int other) { return 3 * one + other; }

APART int two(const Shape& one, const Shape& other) { return 3 * one.area() + other.area(); }  // two
APART int passed(const Shape& one, const Shape& other) { return pair(one.area(), other.area()); }  // passed
APART int below(const Shape& shape) {
  return pair(1,
              shape.area());  // below
}
APART int outer(const Shape& shape) { return 2 * inner(shape); }
APART int tick(const Clock& clock) {	return /* é */ clock.now() + 1; }  // tick
APART int step(Step& step) { return step.next() + 1; }  // step
APART void drop(Shape* shape) { delete shape; }  // drop

static Step first;
Step* current = &first;

int main(int count, char** arguments) {
  Circle circle;
  Square square;
  Clock clock;
  const Shape* shapes[] = {&circle, &square};
  int sum = shapes[count % 2]->dump(arguments[0]);
  for (int i = 0; i < 1000; i++) {
    sum += two(*shapes[i % 10 < count], *shapes[count]) + outer(*shapes[i % 4 < count]) + tick(clock) + step(*current);
    sum += passed(*shapes[count - 1], *shapes[count]) + below(*shapes[count]);
    drop(new Circle);
  }
  return sum == 0;
}
