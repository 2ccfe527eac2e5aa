// Tabulates a few formulas over a grid, as a plotter does.
#include <cstdio>

#include "mpParser.h"

int main() {
  const char* formulas[] = {
      "a*x*x + b*x + 4",
      "sqrt(x*x + y*y) / (1 + abs(x - y))",
      "x < y ? sin(x) * a : cos(y) * b",
      "(x + 1) * (y - 2) / (a + b) - x / 3",
  };
  double sum = 0;
  for (const char* formula : formulas) {
    mup::Value x(0.0), y(0.0), a(1.5), b(2.5);
    mup::ParserX parser(mup::pckALL_NON_COMPLEX);
    parser.DefineVar("x", mup::Variable(&x));
    parser.DefineVar("y", mup::Variable(&y));
    parser.DefineVar("a", mup::Variable(&a));
    parser.DefineVar("b", mup::Variable(&b));
    parser.SetExpr(formula);
    for (int row = 0; row < 500; ++row) {
      y = 0.01 * row;
      for (int column = 0; column < 500; ++column) {
        x = 0.01 * column;
        sum += parser.Eval().GetFloat();
      }
    }
  }
  std::printf("%.3f\n", sum);
}
