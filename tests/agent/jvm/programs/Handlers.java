import java.lang.annotation.*;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;

/** Has one pool that is always full, and a rejection handler of each sort for it. */
public class Handlers extends Program {
  static final ReentrantLock READING = new ReentrantLock(true);
  static final ThreadPoolExecutor POOL =
      new ThreadPoolExecutor(1, 1, 1, TimeUnit.HOURS, new SynchronousQueue<>()) {
        @Override
        public int getActiveCount() {
          READING.lock();
          READING.unlock();
          return super.getActiveCount();
        }
      };
  static final AtomicInteger HANDLED = new AtomicInteger();
  static final Semaphore END = new Semaphore(0);

  public static void main(String[] arguments) throws Exception {
    POOL.execute(END::acquireUninterruptibly);
    new Handlers().serve();
  }

  @Override
  protected void finish() {
    END.release(2);
    POOL.shutdown();
  }

  @Retention(RetentionPolicy.RUNTIME)
  @Target({ElementType.PARAMETER, ElementType.TYPE_USE})
  @interface Marked {}

  /** Its code has every table that an edit must move. */
  static class Intricate implements RejectedExecutionHandler {
    @Override
    public void rejectedExecution(@Marked Runnable task, ThreadPoolExecutor pool) {
      do {
        try {
          switch (HANDLED.incrementAndGet() % 3) {
            case 0: throw new IllegalStateException(pool.isShutdown() ? "closed" : "full");
            case 1: return;
            default: throw new RejectedExecutionException(task == null ? "none" : "some");
          }
        } catch (IllegalStateException caught) {
          long wide = System.nanoTime();
          if (wide == 0) pause(1);
        }
      } while (pool.isShutdown());
    }
  }

  static class Logging extends ThreadPoolExecutor.AbortPolicy {
    @Override
    public void rejectedExecution(Runnable task, ThreadPoolExecutor pool) {
      HANDLED.incrementAndGet();
      super.rejectedExecution(task, pool);
    }
  }

  /** A thread stays in one of its loops. */
  static class Looping implements RejectedExecutionHandler {
    Looping() {
      Semaphore entered = new Semaphore(0);
      new Thread(() -> {
        for (entered.release(); !END.tryAcquire(); ) pause(10);
      }).start();
      entered.acquireUninterruptibly();
    }

    @Override
    public void rejectedExecution(Runnable task, ThreadPoolExecutor pool) {
      HANDLED.incrementAndGet();
    }
  }

  private static void count(Runnable task, ThreadPoolExecutor pool) {
    HANDLED.incrementAndGet();
  }

  private RejectedExecutionHandler handler(String sort) {
    RejectedExecutionHandler intricate = new Intricate();
    long wide = sort.length();
    switch (sort) {
      case "abort": return new ThreadPoolExecutor.AbortPolicy();
      case "class": return intricate;
      case "subclass": return new Logging();
      case "heir": return new Logging() {};
      case "lambda": return (task, pool) -> HANDLED.incrementAndGet();
      case "capturing":
        return (task, pool) -> {
          if (wide > javaVersion().length()) intricate.rejectedExecution(task, pool);
        };
      case "reference": return Handlers::count;
      case "proxy":
        return (RejectedExecutionHandler) Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {RejectedExecutionHandler.class},
            (proxy, method, arguments) -> HANDLED.incrementAndGet());
      case "virtual": return intricate::rejectedExecution;
      case "looping": return new Looping();
      default: return new NamedParameters(HANDLED);
    }
  }

  public void use(String sort) {
    POOL.setRejectedExecutionHandler(handler(sort));
  }

  /** Returns how many tasks the handlers have had in all. */
  public int overload(int tasks) {
    for (int i = 0; i < tasks; i++) {
      try {
        POOL.execute(() -> {});
      } catch (RejectedExecutionException full) {
        // The handler has counted it.
      }
    }
    return HANDLED.get();
  }

  /** Returns once one of the agent's readings is held up. */
  public void holdReading() {
    READING.lock();
    while (!READING.hasQueuedThreads()) pause(1);
  }

  /** Returns once that reading is under way again. */
  public void releaseReading() {
    READING.unlock();
    READING.lock();
    READING.unlock();
  }

  public int annotations() {
    Method method = Intricate.class.getDeclaredMethods()[0];
    return method.getParameterAnnotations()[0].length
        + method.getAnnotatedParameterTypes()[0].getAnnotations().length;
  }

  public String parameterName() {
    return NamedParameters.class.getDeclaredMethods()[0].getParameters()[0].getName();
  }
}
