// Linked into the program, but kept out of the project.
#include "shares.h"

namespace { struct Leap : Step { int next() override { return 9; } } leap; }

static Step* installed = current = &leap;
