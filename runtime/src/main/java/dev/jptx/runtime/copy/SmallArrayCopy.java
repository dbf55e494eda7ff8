package dev.jptx.runtime.copy;

import dev.jptx.runtime.device.Backend;
import dev.jptx.runtime.device.WorkQueue;
import dev.jptx.runtime.element.ChangedRuns;
import dev.jptx.runtime.element.Primitive;
import dev.jptx.runtime.jfr.Trace;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Primitives that fit in the queue's staging buffer, so that the host need not wait for their
 * copies. They come back beside the bytes that were sent.
 */
final class SmallArrayCopy extends ArrayCopy {
  private final Primitive element;
  private final ByteBuffer sent;
  private final ByteBuffer received;

  SmallArrayCopy(
      Backend backend, Object array, Primitive element, boolean written, ByteBuffer staging) {
    super(array, written, backend.reserve(element, Array.getLength(array)));
    this.element = element;
    int bytes = length * element.size();
    int start = staging.position();
    sent = staging.slice(start, bytes).order(ByteOrder.LITTLE_ENDIAN);
    received = written ? staging.slice(start + bytes, bytes).order(ByteOrder.LITTLE_ENDIAN) : sent;
    int end = start + (written ? 2 : 1) * bytes;
    staging.position(Math.min(staging.limit(), (end + 15) & -16));
  }

  @Override
  public void copyIn(WorkQueue queue) {
    element.pack(array, 0, length, sent);
    queue.tracedCopy(Trace.TO_DEVICE, region, region, region, on -> on.upload(sent, region));
  }

  @Override
  public void queueBehind(WorkQueue queue, String kernel) {
    queue.tracedCopy(Trace.TO_HOST, region, region, region, on -> on.download(region, received));
  }

  @Override
  public void copyOut() {
    ChangedRuns.between(sent, received, element.size(), element.unpacker(received, array, 0));
  }
}
