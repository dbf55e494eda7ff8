package dev.jptx.spi;

/** A kernel's Java method, bound to one launch's arguments. */
public interface JvmBody {
  /** For each {@code i} from 0 below {@code width}, calls {@code row.enter(i)}, then the kernel. */
  void run(Row row, int width) throws Throwable;

  /** Threads of the grid that are neighbours along x. */
  interface Row {
    /** Makes {@code Gpu} answer for the row's thread {@code i}. */
    void enter(int i);
  }
}
