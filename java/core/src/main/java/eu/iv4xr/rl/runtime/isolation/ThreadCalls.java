package eu.iv4xr.rl.runtime.isolation;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Rewrites the calls that hand work to threads which all instances have in common. */
final class ThreadCalls {
  private static final String TASK = "java/util/concurrent/ForkJoinTask";

  private static final Set<String> TAKE_TASKS =
      Set.of(
          "java/util/concurrent/CompletableFuture",
          "java/util/concurrent/CompletionStage",
          "java/awt/EventQueue",
          "javax/swing/SwingUtilities",
          "javax/swing/Timer");

  private static final Pattern EXECUTOR =
      Pattern.compile("java/util/concurrent/\\w*Executor(Service)?");

  private static final Pattern FORK_JOIN_TASK =
      Pattern.compile("java/util/concurrent/(ForkJoinTask|Recursive\\w+|CountedCompleter)");

  private static final Pattern CALLBACK =
      Pattern.compile(
          "L(java/lang/Runnable|java/util/concurrent/Callable|java/util/function/\\w+"
              + "|java/awt/event/ActionListener);");

  private ThreadCalls() {}

  /** For every system. Returns whether the call hands over a task. */
  static boolean bindTasks(CallSite site) {
    MethodInsnNode call = site.call();
    boolean takesTasks =
        TAKE_TASKS.contains(call.owner)
            || (call.owner.equals("java/util/Arrays")
                && call.name.matches("parallel(SetAll|Prefix)"))
            || (call.owner.equals("java/util/concurrent/ConcurrentHashMap")
                && call.desc.startsWith("(J"));
    return takesTasks && !call.name.startsWith("remove") && bind(site, "bind");
  }

  /** Where instances are kept apart. Returns whether the call was changed. */
  static boolean rewrite(CallSite site, Layouts layouts) {
    MethodInsnNode call = site.call();
    switch (call.name) {
      case "parallel", "parallelStream", "stream", "intStream", "longStream", "doubleStream" -> {
        return makeSequential(site);
      }
      case "parallelSort" -> {
        if (call.owner.equals("java/util/Arrays")) {
          call.name = "sort";
          call.desc = call.desc.replace("[Ljava/lang/Comparable;", "[Ljava/lang/Object;");
          return true;
        }
      }
      case "fork", "invokeAll" -> {
        if (FORK_JOIN_TASK.matcher(layouts.classPath().foreignBase(call.owner)).matches()
            && (call.desc.equals("()L" + TASK + ";")
                || call.desc.matches("\\((\\[?L" + TASK + ";|Ljava/util/Collection;)+\\).*"))) {
          site.redirect(ProcessCalls.class, TASK);
          return true;
        }
      }
      case "commonPool", "addShutdownHook", "removeShutdownHook" -> {
        if (call.owner.matches("java/util/concurrent/ForkJoinPool|java/lang/Runtime")
            && !layouts.isDeclared(site.owner().name)) {
          site.redirect(ProcessCalls.class, call.owner);
          return true;
        }
      }
      case "execute", "submit", "schedule", "scheduleAtFixedRate", "scheduleWithFixedDelay" -> {
        if (call.desc.equals("()V")
            && call.name.equals("execute")
            && layouts.classPath().foreignBase(call.owner).equals("javax/swing/SwingWorker")) {
          site.redirect(ProcessCalls.class, "java/lang/Runnable");
          return true;
        }
        // The threads of a pool in a shared class were started by whichever instance came first.
        return layouts.hasDeclarations()
            && EXECUTOR.matcher(call.owner).matches()
            && bind(site, "bindPlain");
      }
      default -> {}
    }
    return false;
  }

  /** A parallel stream calls back from the common pool in more ways than could be wrapped. */
  private static boolean makeSequential(CallSite site) {
    MethodInsnNode call = site.call();
    if (call.name.equals("parallel") && call.owner.startsWith("java/util/stream/")) {
      call.name = "sequential";
    } else if (call.owner.equals("java/util/stream/StreamSupport")) {
      site.before(Opcodes.POP, Opcodes.ICONST_0);
    } else if (call.name.equals("parallelStream")
        && call.desc.equals("()Ljava/util/stream/Stream;")) {
      String base = "java/util/stream/BaseStream";
      site.after(
          new MethodInsnNode(Opcodes.INVOKEINTERFACE, base, "sequential", "()L" + base + ";", true),
          new TypeInsnNode(Opcodes.CHECKCAST, "java/util/stream/Stream"));
    } else {
      return false;
    }
    return true;
  }

  private static boolean bind(CallSite site, String hook) {
    List<Type> operands = Instructions.operands(site.call());
    if (operands.stream().noneMatch(ThreadCalls::isCallback)) {
      return false;
    }
    site.before(site.spill());
    for (int i = 0; i < operands.size(); i++) {
      site.before(site.operand(i));
      if (isCallback(operands.get(i))) {
        site.before(
            new LdcInsnNode(operands.get(i)),
            Instructions.callStatic(
                ProcessCalls.class,
                hook,
                "(Ljava/lang/Object;Ljava/lang/Class;)Ljava/lang/Object;"),
            new TypeInsnNode(Opcodes.CHECKCAST, operands.get(i).getInternalName()));
      }
    }
    return true;
  }

  private static boolean isCallback(Type type) {
    return CALLBACK.matcher(type.getDescriptor()).matches();
  }
}
