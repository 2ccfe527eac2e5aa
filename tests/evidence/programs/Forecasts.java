public class Forecasts {
  static class Base { int get() { return 1; } }
  static class BaseB extends Base {}
  static class BaseC extends Base {}

  interface Alone { int get(); }
  static class AloneA implements Alone { public int get() { return 1; } }
  static class AloneB extends AloneA {}
  static class AloneC extends AloneA {}

  interface Default { default int get() { return 1; } }
  static class DefaultA implements Default {}
  static class DefaultB implements Default {}
  static class DefaultC implements Default {}

  interface Pair { int get(); }
  static class PairA implements Pair { public int get() { return 1; } }
  static class PairB implements Pair { public int get() { return 2; } }

  interface Triple { int get(); }
  static class TripleA implements Triple { public int get() { return 1; } }
  static class TripleB implements Triple { public int get() { return 2; } }
  static class TripleC implements Triple { public int get() { return 3; } }

  static int base(Base it) { return it.get(); }  // base
  static int alone(Alone it) { return it.get(); }  // alone
  static int byDefault(Default it) { return it.get(); }  // default
  static int pair(Pair it) { return it.get(); }  // pair
  static int triple(Triple it) { return it.get(); }  // triple
  static int skewed(Triple it) { return it.get(); }  // skewed

  public static void main(String[] arguments) {
    Base[] bases = {new Base(), new BaseB(), new BaseC()};
    Alone[] alones = {new AloneA(), new AloneB(), new AloneC()};
    Default[] defaults = {new DefaultA(), new DefaultB(), new DefaultC()};
    Pair[] pairs = {new PairA(), new PairB()};
    Triple[] triples = {new TripleA(), new TripleB(), new TripleC()};
    int sum = 0;
    for (int i = 0; i < 100000; i++) {
      sum += base(bases[i % 3]) + alone(alones[i % 3]) + byDefault(defaults[i % 3]) + pair(pairs[i % 2]);
      sum += triple(triples[i % 3]) + skewed(triples[i % 50 < 3 ? i % 50 : 0]);
    }
    System.out.println(sum);
  }
}
