class Drawing {
  interface Shape {
    int area();
  }

  static class Circle implements Shape {
    public int area() {
      return 3;
    }
  }

  static int twice(Shape shape) {
    return 2 * shape.area();
  }
}
