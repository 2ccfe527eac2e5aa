#include "shapes.h"

int first(Shape** shapes) { return shapes[0]->area(); }
int rounded(Circle** circles) { return circles[0]->area(); }
int main() { return first(new Shape*[1]{new Circle}) + rounded(nullptr); }
