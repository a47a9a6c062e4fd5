package eu.iv4xr.rl.runtime.isolation;

/** The instance that a thread works for. A new thread works for that of the thread that made it. */
final class ThreadBinding {
  private static final ThreadLocal<ThreadBinding> OWN =
      new InheritableThreadLocal<>() {
        @Override
        protected ThreadBinding initialValue() {
          return new ThreadBinding(InstanceScope.NOBODY);
        }

        @Override
        protected ThreadBinding childValue(ThreadBinding parent) {
          return new ThreadBinding(
              Thread.currentThread() instanceof InstanceThread maker && maker.scope != null
                  ? maker.scope
                  : parent.scope);
        }
      };

  /** An {@link InstanceThread} has these two itself, and a binding only to pass it on. */
  InstanceScope scope;

  Statics[] holders = Statics.NONE;

  private ThreadBinding(InstanceScope scope) {
    this.scope = scope;
  }

  static ThreadBinding current() {
    return OWN.get();
  }
}
