import java.util.concurrent.*;

/** Tomcat, with what the benchmark measures from inside. */
public class OnTheBench extends OnTomcat {
  private static final Runnable EMPTY = () -> {};
  private static final ThreadPoolExecutor ONE = pool(1);
  private static final ThreadPoolExecutor TWO = pool(2);
  private static ThreadPoolExecutor withOwnHandler;

  private Object[][] hoard;
  private volatile long longestStall;

  public static void main(String[] arguments) throws Exception {
    java.util.logging.Logger.getLogger("").setLevel(java.util.logging.Level.SEVERE);
    new OnTheBench().serve();
  }

  private static ThreadPoolExecutor pool(int threads) {
    return new ThreadPoolExecutor(threads, threads, 1, TimeUnit.HOURS, new LinkedBlockingQueue<>());
  }

  /** Nanoseconds for one thread to pass tasks to two workers. */
  public long pass(int tasks) throws Exception {
    long start = System.nanoTime();
    for (int i = 0; i < tasks; i++) TWO.execute(EMPTY);
    TWO.submit(EMPTY).get();
    return System.nanoTime() - start;
  }

  /** Nanoseconds for one worker to run a backlog alone: where a hook's cost shows most. */
  public long drain(int tasks) throws Exception {
    Semaphore gate = new Semaphore(0);
    Future<Long> start = ONE.submit(() -> {
      gate.acquire();
      return System.nanoTime();
    });
    for (int i = 0; i < tasks; i++) ONE.execute(EMPTY);
    Future<Long> end = ONE.submit(System::nanoTime);
    gate.release();
    return end.get() - start.get();
  }

  public void addPoolWithOwnHandler() {
    addPool((task, pool) -> {});
  }

  /** A reference to a virtual method makes the agent edit ThreadPoolExecutor itself. */
  public void addPoolWithOpaqueHandler() {
    RejectedExecutionHandler discard = new ThreadPoolExecutor.DiscardPolicy();
    addPool(discard::rejectedExecution);
  }

  private static void addPool(RejectedExecutionHandler handler) {
    withOwnHandler =
        new ThreadPoolExecutor(1, 1, 1, TimeUnit.HOURS, new SynchronousQueue<>(), handler);
  }

  public void hoard(int millions) {
    hoard = new Object[millions * 1000][1000];
    for (Object[] row : hoard) {
      for (int i = 0; i < row.length; i++) row[i] = new Object();
    }
    System.gc();
    Thread watch = new Thread(() -> {
      for (long last = System.nanoTime(); ; ) {
        pause(1);
        long now = System.nanoTime();
        longestStall = Math.max(longestStall, now - last - 1_000_000);
        last = now;
      }
    });
    watch.setDaemon(true);
    watch.start();
  }

  /** The most nanoseconds that a thread woke late, since the last call. */
  public long takeLongestStall() {
    long longest = longestStall;
    longestStall = 0;
    return longest;
  }
}
