package dev.jptx;

import dev.jptx.spi.JvmBody;

/**
 * A thread that runs kernels on the JVM. The position that {@link Gpu} reports lies in its fields,
 * which the JIT reaches without the lookup that a thread-local variable needs.
 */
final class JvmWorker extends Thread implements JvmBody.Row {
  Shape shape = new Shape();
  int blockX;
  int blockY;
  int blockZ;
  int threadX;
  int threadY;
  int threadZ;

  JvmWorker(Runnable work) {
    super(null, work, "jptx-jvm", 0, false);
    setDaemon(true);
    setContextClassLoader(null); // It outlives the application that happened to start it.
  }

  static boolean inKernel() {
    return currentThread() instanceof JvmWorker;
  }

  static JvmWorker current() {
    if (currentThread() instanceof JvmWorker worker) {
      return worker;
    }
    throw new IllegalStateException(
        "Gpu's methods work only inside a launched kernel; to run one as plain Java, call it through"
            + " its launcher on Device.jvm()");
  }

  @Override
  public void enter(int i) {
    // Not this.threadX: by taking the path that Gpu takes, the JIT sees that it reads back i.
    current().threadX = i;
  }

  /** Runs the threads of the block of that number, counted with x varying fastest. */
  void runBlock(long number, JvmBody body) throws Throwable {
    if (number < shape.gridX) {
      blockX = (int) number;
      blockY = 0;
      blockZ = 0;
    } else {
      long row = number / shape.gridX;
      blockX = (int) (number - row * shape.gridX);
      blockY = (int) (row % shape.gridY);
      blockZ = (int) (row / shape.gridY);
    }
    for (threadZ = 0; threadZ < shape.blockZ; threadZ++) {
      for (threadY = 0; threadY < shape.blockY; threadY++) {
        body.run(this, shape.blockX);
      }
    }
  }
}
