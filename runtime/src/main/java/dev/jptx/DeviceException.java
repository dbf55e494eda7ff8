package dev.jptx;

import org.jspecify.annotations.Nullable;

/**
 * A device cannot do what was asked: there is no GPU, its memory is full, or a kernel cannot be
 * loaded. The message gives the cause and the remedy.
 */
public final class DeviceException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** For the runtime's own packages. */
  public DeviceException(String message) {
    super(message);
  }

  /** For the runtime's own packages. */
  public DeviceException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
