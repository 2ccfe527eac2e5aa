package outside;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

/** A library whose sources devirt does not see. Its bodies return 0, which is no line of a scene. */
public final class Outside {
  @Retention(RetentionPolicy.RUNTIME)
  public @interface Marked {}

  /** Makes an object of its subclass's type argument. */
  public abstract static class Token<T> {
    @SuppressWarnings("unchecked")
    public T get() throws Exception {
      var base = (java.lang.reflect.ParameterizedType) getClass().getGenericSuperclass();
      return create((Class<T>) base.getActualTypeArguments()[0]);
    }
  }

  /** Calls a method of its subclass. */
  public abstract static class Script {
    public Object start() throws Exception {
      return call(this, "extra");
    }
  }

  public static <T> T create(Class<T> type) throws Exception {
    if (type.isInterface()) {
      return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (it, method, all) -> 0));
    }
    var constructor = type.getDeclaredConstructor();
    constructor.setAccessible(true);
    return constructor.newInstance();
  }

  public static Object load(String name) throws Exception {
    return create(Class.forName(name));
  }

  @SuppressWarnings("unchecked")
  public static <T> T wrap(T it) throws Exception {
    return (T) create(it.getClass().getInterfaces()[0]);
  }

  @SafeVarargs
  @SuppressWarnings("unchecked")
  public static <T> T infer(T... none) throws Exception {
    return create((Class<T>) none.getClass().getComponentType());
  }

  /** Gives a new object to each marked field. */
  public static <T> T inject(T it) throws Exception {
    for (Field field : it.getClass().getDeclaredFields()) {
      if (field.isAnnotationPresent(Marked.class)) {
        set(it, field.getName(), create(field.getType()));
      }
    }
    return it;
  }

  public static void set(Object it, String name, Object value) throws Exception {
    Field field = it.getClass().getDeclaredField(name);
    field.setAccessible(true);
    field.set(it, value);
  }

  public static Object call(Object it, String name, Object... arguments) throws Exception {
    for (Method method : it.getClass().getMethods()) {
      if (method.getName().equals(name)) {
        method.setAccessible(true);
        return method.invoke(it, arguments);
      }
    }
    throw new NoSuchMethodException(name);
  }

  public static Object evaluate(String expression, Object it) throws Exception {
    return call(it, expression.replaceAll(".*\\.|\\(\\)", ""));
  }

  public static <T> T same(T it) {
    return it;
  }
}
