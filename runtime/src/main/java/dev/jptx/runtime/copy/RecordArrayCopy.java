package dev.jptx.runtime.copy;

import dev.jptx.runtime.compiled.MirroredStores;
import dev.jptx.runtime.device.ArrayPassing;
import dev.jptx.runtime.device.Backend;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.device.WorkQueue;
import dev.jptx.runtime.element.ChangedRuns;
import dev.jptx.runtime.element.Struct;
import dev.jptx.runtime.jfr.Trace;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Records. One whose bytes come back unchanged keeps its identity.
 *
 * <p>A null goes to the device as a sentinel, and stays null if that comes back. The kernel cannot
 * read it, and does not guess eight random bytes or more. A smaller record may equal the sentinel,
 * so there {@link MirroredStores} repeats each store in a mirror that starts as zeros. That
 * sentinel has no zero byte, so storing it shows in the mirror.
 */
final class RecordArrayCopy extends ArrayCopy {
  private static final int RECORDS_AT_ONCE = 1 << 14;

  private final Struct struct;
  private final ByteBuffer sentinel;
  private final Object[] sent;
  private Object[] received = {};

  private RecordArrayCopy(
      Object[] array, Object[] sent, boolean written, Region allocation, byte[] sentinel) {
    super(array, written, allocation);
    this.struct = (Struct) allocation.memory.element;
    this.sentinel = ByteBuffer.wrap(sentinel).order(ByteOrder.LITTLE_ENDIAN);
    this.sent = sent;
  }

  static RecordArrayCopy of(
      Backend backend, Object[] array, Struct plain, boolean written, ArrayPassing passing) {
    Object[] sent = array.clone();
    byte[] sentinel = new byte[plain.size()];
    Struct struct = new Struct(plain, sentinel);
    Region allocation;
    if (written
        && passing == ArrayPassing.ON_DEVICE
        && plain.dataSize() < Long.BYTES
        && plain.firstNullPath(sent) != null) {
      Arrays.fill(sentinel, (byte) 1);
      long half = (sent.length + MirroredStores.ALIGNMENT - 1L) & -MirroredStores.ALIGNMENT;
      allocation = backend.allocate(struct, 2 * half);
    } else {
      ThreadLocalRandom.current().nextBytes(sentinel);
      allocation = reserve(backend, struct, sent.length, passing);
    }
    return new RecordArrayCopy(array, sent, written, allocation, sentinel);
  }

  @Override
  public boolean isMirrored() {
    return allocation.length > length;
  }

  @Override
  public void copyIn(WorkQueue queue) {
    region.write(0, sent);
  }

  @Override
  public void fetch() {
    received = sent.clone();
    traced(Trace.TO_HOST, () -> allocation.memory.read(0, received));
    if (isMirrored()) {
      loadStoredSentinels();
    }
  }

  private void loadStoredSentinels() {
    int size = struct.size();
    ByteBuffer mirror = ByteBuffer.allocate(Math.min(length, RECORDS_AT_ONCE) * size);
    for (int from = 0, count;
        (count = Math.min(RECORDS_AT_ONCE, length - from)) > 0;
        from += count) {
      allocation.memory.readBytes(allocation.length / 2 + from, mirror.limit(count * size));
      for (int at = 0; at < mirror.limit(); at++) {
        int index = from + at / size;
        if (mirror.get(at) != 0 && struct.nullPath(received[index]) != null) {
          received[index] = struct.load(sentinel, 0);
        }
      }
    }
  }

  @Override
  public void copyOut() {
    ChangedRuns.between(
        sent, received, (from, count) -> System.arraycopy(received, from, array, from, count));
  }
}
