/** A helper with a loop, which each of four callers gives a class of its own. */
public class Polluted {
  interface Step { int apply(int value); }
  static final class Twice implements Step { public int apply(int value) { return 2 * value; } }
  static final class Next implements Step { public int apply(int value) { return value + 1; } }
  static final class Mask implements Step { public int apply(int value) { return value & 15; } }
  static final class Half implements Step { public int apply(int value) { return value >> 1; } }

  static Step twice = new Twice(), next = new Next(), mask = new Mask(), half = new Half();

  static int fold(int[] values, Step step) {
    int sum = 0;
    for (int value : values) {
      sum += step.apply(value);
    }
    return sum;
  }

  static int doubled(int[] values) { return fold(values, twice); }
  static int advanced(int[] values) { return fold(values, next); }
  static int masked(int[] values) { return fold(values, mask); }
  static int halved(int[] values) { return fold(values, half); }

  public static void main(String[] arguments) {
    int[] values = new int[500];
    long sum = 0;
    for (int round = 0; round < 8000; round++) {
      values[round % 500] = round;
      sum += doubled(values) + advanced(values) + masked(values) + halved(values);
    }
    System.out.println(sum);
  }
}
