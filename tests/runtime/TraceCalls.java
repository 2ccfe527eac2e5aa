// Records the receiver of every virtual call in a folder of class files.
// Usage: TraceCalls CLASSES rewrites them. Run with -Dcall.trace=FILE, they then write a line for each distinct
// call and body: the source's path, the line, the method's name, and the class that declares the body.

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.*;
import org.objectweb.asm.tree.*;

public final class TraceCalls {
  private static final Map<String, Set<Class<?>>> RECEIVERS = new ConcurrentHashMap<>();

  static {
    if (System.getProperty("call.trace") != null) Runtime.getRuntime().addShutdownHook(new Thread(TraceCalls::save));
  }

  public static void main(String[] arguments) throws IOException {
    try (var files = Files.walk(Path.of(arguments[0]))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        var node = new ClassNode();
        new ClassReader(Files.readAllBytes(file)).accept(node, 0);
        String source = node.name.substring(0, node.name.lastIndexOf('/') + 1) + node.sourceFile;
        for (MethodNode method : node.methods) if ((method.access & Opcodes.ACC_BRIDGE) == 0) instrument(source, method);
        var writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        node.accept(writer);
        Files.write(file, writer.toByteArray());
      }
    }
  }

  /** The receiver lies under the arguments, so those go to spare locals and come back. */
  private static void instrument(String source, MethodNode method) {
    int line = 0;
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      if (instruction instanceof LineNumberNode number) line = number.line;
      int opcode = instruction.getOpcode();
      if (opcode != Opcodes.INVOKEVIRTUAL && opcode != Opcodes.INVOKEINTERFACE) continue;
      var call = (MethodInsnNode) instruction;
      var probe = new InsnList();
      probe.add(new InsnNode(Opcodes.DUP));
      probe.add(new LdcInsnNode(source + " " + line + " " + call.name + " " + call.desc));
      probe.add(new MethodInsnNode(Opcodes.INVOKESTATIC, "TraceCalls", "see", "(Ljava/lang/Object;Ljava/lang/String;)V"));
      int spare = method.maxLocals;
      for (Type argument : Type.getArgumentTypes(call.desc)) {
        probe.insert(new VarInsnNode(argument.getOpcode(Opcodes.ISTORE), spare));
        probe.add(new VarInsnNode(argument.getOpcode(Opcodes.ILOAD), spare));
        spare += argument.getSize();
      }
      method.instructions.insertBefore(call, probe);
    }
  }

  public static void see(Object receiver, String site) {
    if (receiver != null) RECEIVERS.computeIfAbsent(site, key -> ConcurrentHashMap.newKeySet()).add(receiver.getClass());
  }

  private static void save() {
    var lines = new TreeSet<String>();
    RECEIVERS.forEach((site, receivers) -> {
      String[] parts = site.split(" ");
      for (Class<?> receiver : receivers)
        lines.add(String.join(" ", parts[0], parts[1], parts[2], declarer(receiver, parts[2], parts[3]).getName()));
    });
    try {
      Files.write(Path.of(System.getProperty("call.trace")), lines);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** The class whose source has the body: a bridge only leads to it. */
  private static Class<?> declarer(Class<?> receiver, String name, String descriptor) {
    int count = Type.getArgumentTypes(descriptor).length;
    boolean isDeclared = false;
    for (Class<?> each = receiver; each != null; each = each.getSuperclass()) {
      var named = Arrays.stream(each.getDeclaredMethods()).filter(method -> method.getName().equals(name)).toList();
      isDeclared |= named.stream().anyMatch(method -> Type.getMethodDescriptor(method).equals(descriptor));
      if (isDeclared && named.stream().anyMatch(method -> !method.isBridge() && method.getParameterCount() == count)) return each;
    }
    return Arrays.stream(receiver.getMethods())
        .filter(method -> method.getName().equals(name) && Type.getMethodDescriptor(method).equals(descriptor))
        .<Class<?>>map(Method::getDeclaringClass).findFirst().orElse(receiver);
  }
}
