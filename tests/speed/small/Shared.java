/** Four classes that share two bodies. */
public class Shared {
  interface Shape { int area(); }
  abstract static class Angular implements Shape {
    int side = 2;
    public int area() { return side * side; }
  }
  abstract static class Round implements Shape {
    int radius = 3;
    public int area() { return 3 * radius; }
  }
  static class Square extends Angular {}
  static class Diamond extends Angular {}
  static class Disc extends Round {}
  static class Ring extends Round {}

  static int total(Shape[] shapes) {
    int sum = 0;
    for (Shape shape : shapes) {
      sum += shape.area();
    }
    return sum;
  }

  public static void main(String[] arguments) {
    Shape[] kinds = {new Square(), new Diamond(), new Disc(), new Ring()};
    Shape[] shapes = new Shape[1000];
    for (int i = 0; i < shapes.length; i++) shapes[i] = kinds[i % 4];
    long sum = 0;
    for (int round = 0; round < 15000; round++) sum += total(shapes);
    System.out.println(sum);
  }
}
