package dev.jptx.runtime.device;

import dev.jptx.runtime.metadata.KernelFiles;
import dev.jptx.spi.KernelStub;
import java.lang.ref.Cleaner;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Loads a kernel once, however many launchers are made for it, and keeps it as long as their class
 * lives. Only launchers and queued work hold strong references to that class. Thread-safe.
 */
public final class KernelCache {
  private final Backend backend;
  private final Map<Class<?>, Map<String, Loading>> byClass = new WeakHashMap<>();

  /** Keeps each until it has been unloaded. */
  private final Set<Loading> all = ConcurrentHashMap.newKeySet();

  /** A kernel's code on the device. It holds no reference to the kernel's class. */
  public interface Code {
    LoadedKernel bind(KernelStub stub);

    default void unload() {}
  }

  KernelCache(Backend backend) {
    this.backend = backend;
  }

  LoadedKernel get(KernelStub stub) {
    return loading(stub).bind(stub);
  }

  private synchronized Loading loading(KernelStub stub) {
    return byClass
        .computeIfAbsent(stub.getClass(), any -> new HashMap<>())
        .computeIfAbsent(stub.resource(), any -> new Loading(stub.getClass()));
  }

  /** For a device that is closing. */
  synchronized void clear() {
    for (Loading kernel : all) {
      kernel.cleanable.clean();
    }
    byClass.clear();
  }

  /** Compiling one kernel can take seconds, and holds up only those who want that kernel. */
  private final class Loading {
    private final Lock lock = new ReentrantLock();
    private final Cleaner.Cleanable cleanable;
    private @Nullable Code code;
    private WeakReference<@Nullable LoadedKernel> bound = new WeakReference<>(null);

    Loading(Class<?> launcher) {
      all.add(this);
      cleanable = Cleanups.register(launcher, this, Loading::unload);
    }

    private void unload() {
      all.remove(this);
      lock.lock();
      try {
        if (code != null) {
          code.unload();
          code = null;
        }
      } finally {
        lock.unlock();
      }
    }

    LoadedKernel bind(KernelStub stub) {
      lock.lock();
      try {
        if (code == null) {
          code = backend.load(stub, KernelFiles.read(stub));
        }
        LoadedKernel kernel = bound.get();
        if (kernel == null) {
          kernel = code.bind(stub);
          bound = new WeakReference<>(kernel);
        }
        return kernel;
      } finally {
        lock.unlock();
      }
    }
  }
}
