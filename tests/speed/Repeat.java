import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.util.Arrays;

/** `Repeat COUNT CLASS ARGUMENT...` runs a program that often, and tells the least CPU time that its thread took. */
public class Repeat {
  public static void main(String[] arguments) throws Exception {
    Method main = Class.forName(arguments[1]).getMethod("main", String[].class);
    long least = Long.MAX_VALUE;
    for (int left = Integer.parseInt(arguments[0]); left > 0; left--) {
      long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
      main.invoke(null, (Object) Arrays.copyOfRange(arguments, 2, arguments.length));
      least = Math.min(least, ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start);
    }
    System.err.println(least / 1e9);
  }
}
