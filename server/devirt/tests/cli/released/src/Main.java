class Main {
  interface Shape { int area(); void dump(); }
  static class Circle implements Shape { public int area() { return 3; } public void dump() {} }
  static int twice(Shape[] shapes, Circle[] circles) { return shapes[0].area() + circles[0].area(); }
  public static void main(String[] arguments) { new Circle(); }
}
