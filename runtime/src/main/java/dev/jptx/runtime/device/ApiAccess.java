package dev.jptx.runtime.device;

import dev.jptx.DeviceArray;
import dev.jptx.Dim3;
import dev.jptx.Grid;
import dev.jptx.KernelException;
import dev.jptx.runtime.metadata.Shape;
import dev.jptx.spi.LaunchTarget;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The members of the public types that are not public, for the runtime's other packages. {@code
 * Device} installs the one instance before any of them runs, as the JDK does with its shared
 * secrets.
 */
public abstract class ApiAccess {
  private static @Nullable ApiAccess installed;

  public static void install(ApiAccess access) {
    installed = access;
  }

  public static ApiAccess api() {
    return Objects.requireNonNull(installed);
  }

  public abstract Region region(DeviceArray<?> array);

  /** That of a stream, or of a device's default stream. */
  public abstract WorkQueue queue(LaunchTarget target);

  /** The device array whose Java form is an array of the region's element. */
  public abstract DeviceArray<?> array(Region region);

  /** Likewise, but of the model's class, which may be that of 16-bit floats. */
  public abstract DeviceArray<?> arrayLike(DeviceArray<?> model, Region region);

  /** Works out a grid's blocks for {@code kernel}, which may have a {@code fixed} one. */
  public abstract void resolve(Grid grid, String kernel, @Nullable Dim3 fixed, Shape shape);

  /** The failure of one thread, or of two that the simulator reports together. */
  public abstract KernelException failure(
      String kernel,
      KernelException.@Nullable Party thread,
      KernelException.@Nullable Party other,
      String problem,
      @Nullable Throwable cause);

  /** The failure of a whole launch. */
  public final KernelException failure(String kernel, String problem, @Nullable Throwable cause) {
    return failure(kernel, null, null, problem, cause);
  }

  /** The same failure, for the calling thread to throw. */
  protected abstract KernelException copy(KernelException failure);

  /**
   * Gives a way to recreate the failure that keeps none of the user's classes loaded, as an
   * exception would through its stack trace. A cause that is not the JDK's is left to the message.
   */
  protected abstract Supplier<KernelException> reminder(KernelException failure);
}
