import java.util.List;

public final class Drawing {
  interface Brush {
    String stroke(int length);
  }

  static class Pencil implements Brush {
    @Override
    public String stroke(int length) {
      return "-".repeat(length);
    }
  }

  static final class Marker implements Brush {
    @Override
    public String stroke(int length) {
      return "=".repeat(length);
    }
  }

  static void sketch(Pencil pencil) {
    System.out.println(pencil.stroke(4));
  }

  public static void main(String[] arguments) {
    sketch(new Pencil());
    for (Brush brush : List.of(new Pencil(), new Marker())) {
      System.out.println(brush.stroke(8));
    }
  }
}
