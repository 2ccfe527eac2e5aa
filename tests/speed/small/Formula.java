/** An interpreter, whose products have leaves of three kinds on either side. */
public class Formula {
  interface Node { int value(int[] variables); }
  static class Constant implements Node {
    final int number = 3;
    public int value(int[] variables) { return number; }
  }
  static class Variable implements Node {
    public int value(int[] variables) { return variables[0]; }
  }
  static class Negated implements Node {
    public int value(int[] variables) { return -variables[1]; }
  }
  static class Product {
    final Node left, right;
    Product(Node left, Node right) {
      this.left = left;
      this.right = right;
    }
    int value(int[] variables) {
      return left.value(variables) * right.value(variables);
    }
  }

  static int sum(Product[] terms, int[] variables) {
    int sum = 0;
    for (Product term : terms) sum += term.value(variables);
    return sum;
  }

  public static void main(String[] arguments) {
    Node[] leaves = {new Constant(), new Variable(), new Negated()};
    Product[] terms = new Product[90];
    for (int i = 0; i < terms.length; i++) terms[i] = new Product(leaves[i % 3], leaves[i / 3 % 3]);
    long total = 0;
    for (int x = 0; x < 80000; x++) total += sum(terms, new int[] {x, 2});
    System.out.println(total);
  }
}
