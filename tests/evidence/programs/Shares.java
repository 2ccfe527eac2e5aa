import java.util.function.IntSupplier;

/** Each call that the tests look at has a comment with its name. */
public class Shares {
  interface Shape { int area(); }
  static class Circle implements Shape { public int area() { return 1; } }
  static class Square implements Shape { public int area() { return 2; } }
  static class Cube extends Square {}
  static class Star implements Shape { public int area() { return 3; } }
  static class Hot { int warmth() { return 1; } }
  static class Cold { int chill() { return 1; } }
  interface Step { int next(); }
  static class Plain implements Step { public int next() { return 1; } }

  static int two(Shape one, Shape other) { return one.area() + other.area(); }  // two
  static int many(Shape shape) { return shape.area(); }  // many
  static int inner(Shape shape) {
    return shape
        .area();  // inner
  }
  static int outer(Shape shape) { return inner(shape) + 1; }
  static int supplied(IntSupplier supplier) { return supplier.getAsInt(); }  // supplied
  static int hot(Hot hot) { return hot.warmth(); }  // hot
  static int cold(Cold cold) { return cold.chill() + cold.chill(); }
  static int step(Plain plain) { return plain.next(); }  // step
  static int other(Step step) { return step.next(); }  // other

  static Plain current = new Plain();

  public static void main(String[] arguments) {
    Shape[] shapes = {new Circle(), new Square(), new Star(), new Cube()};
    Plain plain = current;
    long sum = cold(new Cold()) + other(plain);
    for (int i = 0; i < 400_000; i++) {
      Shape last = shapes[i % 2];
      sum += two(shapes[i % 20 == 0 ? 1 : 0], shapes[3]) + many(shapes[i % 4]) + outer(shapes[i % 4 == 0 ? 2 : 0]);
      sum += supplied(() -> last.area()) + hot(new Hot()) + step(plain);  // lambda
    }
    System.out.println(sum);
  }
}
