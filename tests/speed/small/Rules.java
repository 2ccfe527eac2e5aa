/** A call on a field in a condition, where two of five classes have most of the calls. */
public class Rules {
  abstract static class Test { abstract boolean holds(int value); }
  static class Above extends Test { boolean holds(int value) { return value > 10; } }
  static class Below extends Test { boolean holds(int value) { return value < 900000; } }
  static class Even extends Test { boolean holds(int value) { return value % 2 == 0; } }
  static class Zero extends Test { boolean holds(int value) { return value == 0; } }
  static class Always extends Test { boolean holds(int value) { return true; } }

  static class Rule {
    final Test test;
    final int points;
    Rule(Test test, int points) {
      this.test = test;
      this.points = points;
    }
  }

  static int score(Rule[] rules, int value) {
    int score = 0;
    for (Rule rule : rules) {
      if (rule.points > 0 && rule.test.holds(value)) score += rule.points;
    }
    return score;
  }

  public static void main(String[] arguments) {
    Rule[] rules = new Rule[300];
    for (int i = 0; i < rules.length; i++) rules[i] = new Rule(i % 2 == 0 ? new Above() : new Below(), 1 + i % 5);
    rules[50] = new Rule(new Even(), 1);
    rules[150] = new Rule(new Zero(), 1);
    rules[250] = new Rule(new Always(), 1);
    long sum = 0;
    for (int value = 0; value < 60000; value++) sum += score(rules, value);
    System.out.println(sum);
  }
}
