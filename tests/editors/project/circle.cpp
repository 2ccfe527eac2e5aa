#include "shapes.h"

int Circle::area() const { return 3; }
