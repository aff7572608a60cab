// Every class loader and every module can see this package, whatever it hides otherwise.
package java.util.concurrent;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * What the edited pool classes call. A hook may fail, for want of memory say, but never lets the
 * program see it: a task in hand would be lost.
 */
public final class PoolscopeHooks {
  private static final ThreadLocal<PoolscopeClock> CLOCKS = new ThreadLocal<>();

  /** Jetty runs its acceptors, selectors and reserve as jobs that never end. They are no tasks. */
  private static final ClassValue<Boolean> IS_LOOP = new ClassValue<Boolean>() {
    @Override
    protected Boolean computeValue(Class<?> type) {
      String name = type.getName();
      return name.startsWith("org.eclipse.jetty.")
          && (name.contains("$ReservedThread") || name.contains("$Acceptor")
              || name.contains("ManagedSelector$$Lambda") || name.contains(".thread.strategy."));
    }
  };

  /**
   * For each class of handler, the number of the edited method that reports its calls: 0 until the
   * agent has seen the class, and -1 if it edited none.
   */
  private static final ClassValue<AtomicInteger> REPORTERS = new ClassValue<AtomicInteger>() {
    @Override
    protected AtomicInteger computeValue(Class<?> type) {
      return new AtomicInteger();
    }
  };

  /** Set once ThreadPoolExecutor itself reports its rejections, whatever the handler. */
  private static volatile boolean poolsReport;

  private PoolscopeHooks() {}

  public static void created(Object pool) {
    try {
      PoolscopeMeter.watch(pool, true);
    } catch (Throwable ignored) {
      // Its threads will lead to it.
    }
  }

  /** From the constructor that every executor's starts with. */
  public static void serviceCreated(Object service) {
    for (Class<?> type = service.getClass(); type != null; type = type.getSuperclass()) {
      if (type.getName().endsWith(".ThreadPoolExecutor")) created(service);
    }
  }

  /** A worker holds its own lock for just as long as it runs a task. */
  public static void locking(Object pool) {
    begin(clock(), pool);
  }

  /** Other threads take an idle worker's lock too, to interrupt it. */
  public static void unlocking(Thread worker) {
    if (worker == Thread.currentThread()) end(clock());
  }

  public static void due(Delayed task) {
    try {
      PoolscopeClock clock = CLOCKS.get();
      if (clock != null) clock.noteLateness(task);
    } catch (Throwable ignored) {
      // Its wait goes untimed.
    }
  }

  /** Jetty's: {@code owner} is the pool, or a strategy that runs tasks on the pool's threads. */
  public static void run(Runnable task, Object owner) {
    PoolscopeClock clock = clock();
    if (clock == null || clock.busy || isLoop(task)) {
      task.run();
      return;
    }
    begin(clock, owner);
    try {
      task.run();
    } finally {
      end(clock);
    }
  }

  public static void rejectedByPool(Object pool) {
    if (!poolsReport) poolsReport = true;
    rejected(pool);
  }

  /** From one of the JDK's handlers, which the program's own may call as well. */
  public static void rejectedByPolicy(Object policy, ThreadPoolExecutor pool) {
    try {
      if (poolsReport || pool.getRejectedExecutionHandler() != policy) return;
      if (reporterOf(policy).get() <= 0) rejected(pool);
    } catch (Throwable ignored) {
      // One goes uncounted.
    }
  }

  /** From a handler of the program's own, which another handler may call as well. */
  public static void rejectedByHandler(ThreadPoolExecutor pool, int method) {
    try {
      if (poolsReport) return;
      if (reporterOf(pool.getRejectedExecutionHandler()).get() == method) rejected(pool);
    } catch (Throwable ignored) {
      // One goes uncounted.
    }
  }

  static AtomicInteger reporterOf(Object handler) {
    return REPORTERS.get(handler.getClass());
  }

  private static void rejected(Object pool) {
    try {
      PoolscopeMeter meter = PoolscopeMeter.of(pool);
      if (meter != null) meter.rejected.incrementAndGet();
    } catch (Throwable ignored) {
      // One goes uncounted.
    }
  }

  /** Jetty rejects what its queue refuses. */
  public static boolean offer(BlockingQueue<Object> queue, Object task, Object pool) {
    if (queue.offer(task)) return true;
    rejected(pool);
    return false;
  }

  /** Tomcat forces a rejected task on its queue, and gives up only if that fails. */
  public static boolean forced(boolean accepted, Object pool) {
    if (!accepted) rejected(pool);
    return accepted;
  }

  private static boolean isLoop(Runnable task) {
    try {
      return IS_LOOP.get(task.getClass());
    } catch (Throwable ignored) {
      return true;
    }
  }

  private static PoolscopeClock clock() {
    try {
      PoolscopeClock clock = CLOCKS.get();
      if (clock == null) CLOCKS.set(clock = new PoolscopeClock());
      return clock;
    } catch (Throwable ignored) {
      return null;
    }
  }

  private static void begin(PoolscopeClock clock, Object owner) {
    try {
      if (clock != null) clock.begin(owner);
    } catch (Throwable ignored) {
      // The task goes untimed.
    }
  }

  private static void end(PoolscopeClock clock) {
    try {
      if (clock != null && clock.busy) clock.end();
    } catch (Throwable ignored) {
      // The task goes untimed.
    }
  }
}
