import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;

/** Compiled with -parameters, as Spring Boot's programs are. */
class NamedParameters implements RejectedExecutionHandler {
  private final AtomicInteger handled;

  NamedParameters(AtomicInteger handled) {
    this.handled = handled;
  }

  @Override
  public void rejectedExecution(Runnable task, ThreadPoolExecutor pool) {
    handled.incrementAndGet();
  }
}
