// Writes core.txt, which describes the core library for machines without a JDK:
//   java DescribeCore.java > core.txt
// Each type is given whole, with its supertypes and member types. A type that is not listed counts as missing.

import java.lang.invoke.TypeDescriptor;
import java.lang.reflect.*;
import java.util.*;
import java.util.stream.*;

public final class DescribeCore {
  static final Map<String, String> WANTED = Map.of(
      "java.lang", """
          Object String StringBuilder Class Enum Record Iterable Comparable Runnable AutoCloseable Cloneable Void System
          Boolean Byte Short Character Integer Long Float Double Math Throwable Exception RuntimeException Error
          IllegalArgumentException IllegalStateException UnsupportedOperationException AssertionError
          Override Deprecated SuppressWarnings FunctionalInterface SafeVarargs ClassLoader""",
      "java.lang.reflect", "Constructor",
      "java.lang.annotation", "Annotation Documented Inherited Repeatable Retention Target",
      "java.io", "Serializable Closeable IOException PrintStream Writer StringWriter",
      "java.util", """
          Collection List Set Map Queue Deque Iterator ListIterator Comparator Optional Objects Arrays Collections
          ArrayList LinkedList ArrayDeque HashSet LinkedHashSet TreeSet HashMap LinkedHashMap TreeMap Random""",
      "java.util.concurrent", "Callable",
      "java.util.function", """
          Function BiFunction UnaryOperator BinaryOperator Consumer BiConsumer Supplier Predicate BiPredicate
          ToIntFunction ToLongFunction ToDoubleFunction IntFunction IntPredicate IntConsumer IntSupplier
          IntUnaryOperator""",
      "java.util.stream", "Stream IntStream DoubleStream Collector Collectors");

  static final Set<Class<?>> described = new TreeSet<>(Comparator.comparing(Class::getName));

  public static void main(String[] arguments) throws ClassNotFoundException {
    for (var entry : WANTED.entrySet())
      for (String name : entry.getValue().split("\\s+")) add(Class.forName(entry.getKey() + "." + name));
    var packages = described.stream()
        .collect(Collectors.groupingBy(Class::getPackageName, TreeMap::new, Collectors.toList()));
    packages.forEach((name, classes) -> {
      System.out.println("package " + name + ";");
      for (String other : packages.keySet())
        if (!other.equals(name) && !other.equals("java.lang")) System.out.print("import " + other + ".*; ");
      System.out.println();
      classes.forEach(each -> print(each, ""));
    });
  }

  static void add(Class<?> type) {
    if (type == null) return;
    if (type.getDeclaringClass() != null) add(type.getDeclaringClass());
    else if (!described.add(type)) return;
    add(type.getSuperclass());
    for (Class<?> base : type.getInterfaces()) add(base);
  }

  static void print(Class<?> type, String indent) {
    String kind = type.isAnnotation() ? "@interface" : type.isInterface() ? "interface" : "class";
    int flags = type.getModifiers() & ~(type.isInterface() ? Modifier.INTERFACE | Modifier.ABSTRACT : 0);
    String head = Modifier.toString(flags) + " " + kind + " " + type.getSimpleName() + variables(type);
    if (type.getSuperclass() != null && type.getSuperclass() != Object.class)
      head += " extends " + name(type.getGenericSuperclass());
    if (type.getInterfaces().length > 0 && !type.isAnnotation())
      head += (type.isInterface() ? " extends " : " implements ") + names(type.getGenericInterfaces(), ", ");
    System.out.println(indent + head.strip() + " {");
    Stream<String> fields = Arrays.stream(type.getDeclaredFields())
        .filter(field -> isVisible(field.getModifiers()) && (type != Character.class || field.getType() != byte.class))
        .map(field -> Modifier.toString(field.getModifiers()) + " " + name(field.getGenericType()) + " "
            + field.getName() + ";");
    Stream<String> methods = Stream.<Executable[]>of(type.getDeclaredConstructors(), type.getDeclaredMethods())
        .flatMap(Arrays::stream)
        .filter(each -> isVisible(each.getModifiers()) && !each.isSynthetic())
        .map(each -> declaration(type, each));
    Stream.concat(fields, methods).sorted().forEach(member -> System.out.println(indent + " " + member));
    if (type == Map.class) print(Map.Entry.class, indent + " ");
    if (type == TypeDescriptor.class) print(TypeDescriptor.OfField.class, indent + " ");
    System.out.println(indent + "}");
  }

  static String declaration(Class<?> owner, Executable member) {
    int kept = owner.isInterface() ? Modifier.STATIC : ~(Modifier.NATIVE | Modifier.SYNCHRONIZED | Modifier.TRANSIENT);
    boolean hasBody = !(member instanceof Method) || owner.isInterface() && !Modifier.isAbstract(member.getModifiers());
    Type[] types = member.getGenericParameterTypes();
    String parameters = IntStream.range(0, types.length)
        .mapToObj(index -> name(types[index]) + " " + (char) ('a' + index))
        .collect(Collectors.joining(", "));
    if (member.isVarArgs()) parameters = parameters.replaceAll("\\[] (.)$", "... $1");
    String name = member instanceof Method method
        ? name(method.getGenericReturnType()) + " " + method.getName() : owner.getSimpleName();
    String modifiers = member instanceof Method method && method.isDefault()
        ? "default" : Modifier.toString(member.getModifiers() & kept);
    String thrown = member.getExceptionTypes().length == 0 ? "" : " throws " + names(member.getExceptionTypes(), ", ");
    return ((modifiers + " " + variables(member)).strip() + " " + name + "(" + parameters + ")").strip()
        + thrown + (hasBody ? " {}" : ";");
  }

  static boolean isVisible(int flags) {
    return Modifier.isPublic(flags) || Modifier.isProtected(flags);
  }

  static String variables(GenericDeclaration declaration) {
    if (declaration.getTypeParameters().length == 0) return "";
    return Arrays.stream(declaration.getTypeParameters())
        .map(each -> each.getName() + (" extends " + names(each.getBounds(), " & ")).replaceAll(" extends Object$", ""))
        .collect(Collectors.joining(", ", "<", ">"));
  }

  static String names(Type[] types, String separator) {
    return Arrays.stream(types).map(DescribeCore::name).collect(Collectors.joining(separator));
  }

  static String name(Type type) {
    String name = type.getTypeName().replace('$', '.');
    for (Class<?> each : described) name = name.replaceAll("\\b" + each.getName() + "\\b", each.getSimpleName());
    return name;
  }
}
