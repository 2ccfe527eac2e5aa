package lib;

public class Box<T extends Comparable<? super T>> implements java.util.function.Supplier<T> {
  public interface Visitor<R> {
    R visit(Box<?>.Lid lid, int... depths);
  }

  public class Lid {
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  public Lid lid;

  @Override
  public T get() {
    return null;
  }
}
