import java.util.ArrayList;
import java.util.List;

/** Three classes in a list, each called as a statement. */
public class Listeners {
  interface Listener { void notice(int event); }
  static class Counter implements Listener {
    int count;
    public void notice(int event) { count++; }
  }
  static class Adder implements Listener {
    long sum;
    public void notice(int event) { sum += event; }
  }
  static class Keeper implements Listener {
    int last;
    public void notice(int event) { last = event; }
  }

  static void publish(List<Listener> listeners, int event) {
    for (int i = 0; i < listeners.size(); i++) {
      listeners.get(i).notice(event);
    }
  }

  public static void main(String[] arguments) {
    List<Listener> listeners = new ArrayList<>();
    for (int i = 0; i < 300; i++) listeners.add(i % 3 == 0 ? new Counter() : i % 3 == 1 ? new Adder() : new Keeper());
    for (int event = 0; event < 50000; event++) publish(listeners, event);
    System.out.println(((Adder) listeners.get(1)).sum + ((Counter) listeners.get(0)).count);
  }
}
