package statics;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Static state that is reached by name. */
public class Reflective {
  static class Mirrored {
    private static long wide = 3;
    static char letter = 'a';
    static final List<Integer> LOG = new ArrayList<>();
  }

  public static Object fieldsByReflection(int n) throws Exception {
    Field wide = Mirrored.class.getDeclaredField("wide");
    Field letter = Mirrored.class.getDeclaredField("letter");
    Field log = Mirrored.class.getDeclaredField("LOG");
    wide.setInt(null, (int) Mirrored.wide + n);
    letter.set(null, (char) (letter.getInt(null) + n));
    Mirrored.LOG.add(n);
    try {
      log.set(null, null);
      return "a final field was set";
    } catch (IllegalAccessException e) {
      return List.of(wide.getDouble(null), Mirrored.wide, Mirrored.letter, log.get(null));
    }
  }

  static class Handled {
    static final VarHandle COUNT;
    static final MethodHandle GET;
    static final MethodHandle SET;
    private static volatile int count;
    private static long total;

    static {
      try {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        COUNT = lookup.findStaticVarHandle(Handled.class, "count", int.class);
        GET = lookup.findStaticGetter(Handled.class, "total", long.class);
        SET = lookup.unreflectSetter(Handled.class.getDeclaredField("total"));
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  public static Object varHandles(int n) {
    int before = (int) Handled.COUNT.getAndAdd(n);
    return Handled.COUNT.compareAndSet(before + n, before + 2 * n) + " " + Handled.count;
  }

  public static Object methodHandles(int n) throws Throwable {
    Handled.SET.invokeExact((long) Handled.GET.invokeExact() + n);
    return Handled.total;
  }

  static class Raw {
    static int total = 1;
  }

  @SuppressWarnings("removal")
  public static Object unsafe(int n) throws Exception {
    Field the = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
    the.setAccessible(true);
    sun.misc.Unsafe unsafe = (sun.misc.Unsafe) the.get(null);
    Field total = Raw.class.getDeclaredField("total");
    int before = Raw.total;
    unsafe.putInt(unsafe.staticFieldBase(total), unsafe.staticFieldOffset(total), before + n);
    return Raw.total;
  }

  static class Drivers {
    static final List<String> KNOWN = new ArrayList<>();
  }

  static class Driver {
    static {
      Drivers.KNOWN.add("driver");
    }
  }

  public static Object aClassThatRegistersItselfWhenLoadedByName(int n) throws Exception {
    Drivers.KNOWN.add("step " + n);
    Class.forName("statics.Reflective$Driver", n % 2 == 0, ClassLoader.getSystemClassLoader());
    return Drivers.KNOWN;
  }

  public static class Plugin implements IntUnaryOperator {
    public static int total;

    @Override
    public int applyAsInt(int n) {
      return total += n;
    }
  }

  public static Object aClassFromTheContextLoader(int n) throws Exception {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    Object plugin = loader.loadClass("statics.Reflective$Plugin").getConstructor().newInstance();
    return ((IntUnaryOperator) plugin).applyAsInt(n) + " " + Plugin.total;
  }

  interface Proxied {
    int[] TOTAL = {0};

    int add(int n);
  }

  public static Object aProxy(int n) {
    Object proxy =
        Proxy.newProxyInstance(
            Proxied.class.getClassLoader(),
            new Class<?>[] {Proxied.class},
            (self, method, arguments) -> Proxied.TOTAL[0] += (Integer) arguments[0]);
    return ((Proxied) proxy).add(n);
  }

  record Message(int n) implements Serializable {
    static int total;

    Message {
      total += n;
    }
  }

  public static Object deserialization(int n) throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(new Message(n));
    }
    Object read = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    return ((Message) read).n() + " " + Message.total;
  }

  public static class Host {
    public static int total;
    static IntUnaryOperator generated;
    static IntUnaryOperator hidden;
    static IntUnaryOperator foreign;
  }

  /** A template: its name is changed before it is defined. */
  public static class GuestA implements IntUnaryOperator {
    static int own = 1;

    @Override
    public int applyAsInt(int n) {
      own += n;
      return 1000 * (Host.total += n) + own;
    }
  }

  private static byte[] guest(String name) throws Exception {
    try (InputStream in = Reflective.class.getResourceAsStream("Reflective$GuestA.class")) {
      return new String(in.readAllBytes(), "ISO-8859-1")
          .replace("GuestA", name)
          .getBytes("ISO-8859-1");
    }
  }

  private static IntUnaryOperator make(Class<?> type) throws Exception {
    return (IntUnaryOperator) type.getConstructor().newInstance();
  }

  public static Object aClassThatIsGeneratedAtRunTime(int n) throws Exception {
    if (Host.generated == null) {
      Host.generated = make(MethodHandles.lookup().defineClass(guest("GuestB")));
    }
    return Host.generated.applyAsInt(n);
  }

  public static Object aHiddenClass(int n) throws Exception {
    if (Host.hidden == null) {
      Host.hidden =
          make(MethodHandles.lookup().defineHiddenClass(guest("GuestC"), true).lookupClass());
    }
    return Host.hidden.applyAsInt(n);
  }

  static class ScriptLoader extends ClassLoader {
    ScriptLoader() {
      super(Reflective.class.getClassLoader());
    }

    Class<?> define(byte[] bytes) {
      return defineClass(null, bytes, 0, bytes.length);
    }
  }

  public static Object aClassInALoaderOfTheSystems(int n) throws Exception {
    if (Host.foreign == null) {
      Host.foreign = make(new ScriptLoader().define(guest("GuestD")));
    }
    return Host.foreign.applyAsInt(n);
  }
}
