package dev.jptx.runtime.compiled;

import static dev.jptx.runtime.device.ApiAccess.api;

import dev.jptx.Dim3;
import dev.jptx.KernelException;
import dev.jptx.runtime.device.Arguments;
import dev.jptx.runtime.device.Faults;
import dev.jptx.runtime.device.LaunchFault;
import dev.jptx.runtime.device.LaunchedCode;
import dev.jptx.runtime.device.QueuedWork;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.device.WorkQueue;
import dev.jptx.runtime.driver.Crash;
import dev.jptx.runtime.driver.Driver;
import dev.jptx.runtime.driver.Event;
import dev.jptx.runtime.driver.Geometry;
import dev.jptx.runtime.metadata.IdCoverage;
import dev.jptx.runtime.metadata.Metadata;
import dev.jptx.runtime.metadata.Precondition;
import dev.jptx.runtime.metadata.Shape;
import dev.jptx.runtime.report.Reporter;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A driver's stream, with status blocks and an output buffer that no other stream shares. */
public sealed class DriverQueue extends WorkQueue permits GraphBuilder {
  final DriverBackend device;
  final StreamState state;
  final ParameterBuffer parameters = new ParameterBuffer();
  private final Geometry covering = new Geometry();
  private long[] scratch = {};

  /** No status block of a ticket up to this one is left to be read. */
  private final AtomicLong cleared = new AtomicLong();

  /**
   * The part of a queue that waiting threads use without the lock. It is therefore never freed with
   * its queue, but reused by the next. It holds no reference to the device, so it can still report
   * after that is garbage collected.
   */
  static final class StreamState {
    final Driver.Stream stream;
    final StatusBlocks statuses;
    final FaultLog faultLog;
    @Nullable OutputBuffer output;
    volatile boolean hasOutput;

    StreamState(Driver driver, Driver.Stream stream) {
      this.stream = stream;
      this.statuses = new StatusBlocks(driver);
      this.faultLog = new FaultLog(driver);
    }

    /** For a device that was never closed: prints the text and collects the faults that remain. */
    void reportRemains(Faults faults) {
      Thread thread = Thread.currentThread();
      BiConsumer<Long, KernelException> failed =
          (ticket, failure) -> faults.enlist(new LaunchFault(failure, stream, thread), thread);
      try {
        stream.await();
      } catch (Crash crash) {
        failed.accept(0L, crashOf("queued work", crash));
        return;
      }
      if (output != null && hasOutput) {
        output.drain(failed);
      }
      statuses.read(Long.MAX_VALUE, (ticket, part, failure) -> failed.accept(ticket, failure));
    }
  }

  DriverQueue(DriverBackend device, Role role, StreamState state) {
    super(device, role, device.driver.gpu().isPresent());
    this.device = device;
    this.state = state;
  }

  /** The buffer for the launch that is being submitted. It is not cleared between launches. */
  public ParameterBuffer parameters(int bytes) {
    return parameters.resize(bytes);
  }

  /** Room for a {@link Precondition}'s values, under the lock. */
  long[] scratch(int length) {
    if (scratch.length < length) {
      scratch = new long[length];
    }
    return scratch;
  }

  /** Packs the hidden parameters through which the kernel reports. */
  void packReporting(Metadata metadata, Reporter kernel) {
    long ticket = current().ticket;
    parameters.put(metadata.tagOffset, Integer.BYTES, StatusBlocks.tag(ticket));
    if (metadata.statusOffset != Metadata.ABSENT) {
      parameters.put(
          metadata.statusOffset, Long.BYTES, state.statuses.assign(device, this, kernel, null));
    }
    if (metadata.outputOffset != Metadata.ABSENT) {
      makeRoomForText(1);
      expectText(StatusBlocks.tag(ticket), kernel);
      parameters.put(metadata.outputOffset, Long.BYTES, output().address);
    }
  }

  /** It stays until the stream is closed. */
  final OutputBuffer output() {
    OutputBuffer output = state.output == null ? new OutputBuffer(device) : state.output;
    state.output = output;
    return output;
  }

  /** Comes before so many launches that print, and may wait for the earlier ones. */
  final void makeRoomForText(int launches) {
    if (output().mayOverflow(launches)) {
      collect();
    }
  }

  /** The work being submitted may print records with that tag. */
  final void expectText(int tag, Reporter kernel) {
    output().add(current().ticket, tag, kernel);
    state.hasOutput = true;
  }

  /** Keeps a table's copy for the launch that is being submitted. */
  void keep(Table table, Table.Copy copy) {
    copy.use(this);
  }

  /** Hands the packed parameters to the driver. The arguments are used only in error messages. */
  public final void launch(LoadedEntry program, Shape shape, Arguments arguments) {
    try {
      IdCoverage coverage = program.coverage();
      Geometry blocks = coverage.isAsLaunched() ? shape : coverage.cover(shape, covering);
      send(program, blocks);
    } catch (Crash crash) {
      fail(program.explain(crash, new Dim3(shape.blockX, shape.blockY, shape.blockZ), arguments));
    }
  }

  /**
   * Checks the launch for races in a dry run. Returns false, having failed the launch, if one is
   * found.
   */
  boolean isRaceFree(LoadedEntry program, Shape shape, Arguments arguments) {
    try {
      program.entry().findRaces(shape, parameters.bytes);
      return true;
    } catch (Crash crash) {
      fail(program.explain(crash, new Dim3(shape.blockX, shape.blockY, shape.blockZ), arguments));
      return false;
    }
  }

  @Override
  protected void await() {
    try {
      state.stream.await();
    } catch (Crash crash) {
      device.crash = crash;
    }
  }

  @Override
  protected void awaitReports(long last) {
    try {
      if (state.statuses.awaitClear(state.stream, retired() + 1, last)) {
        advance(cleared, last);
      }
    } catch (Crash crash) {
      device.crash = crash;
    }
    if (hasOutput()) {
      print(last);
    }
  }

  @Override
  protected boolean hasOutput() {
    return state.hasOutput;
  }

  /** Under the lock, so that no kernel runs while the buffer is read and emptied. */
  private void print(long finished) {
    lock.lock();
    try {
      OutputBuffer output = isReleased() ? null : state.output;
      if (output != null && state.hasOutput) {
        if (queued() > finished) {
          await();
        }
        if (device.crash == null) {
          output.drain(this::fail);
        } else {
          output.abandon();
        }
        state.hasOutput = false;
      }
    } finally {
      lock.unlock();
    }
  }

  @Override
  protected void inspect(long last) {
    Crash crash = device.crash;
    if (last > cleared.get() && crash == null) {
      // A Java fault comes before any other: after it, other threads may have run on garbage.
      state.statuses.read(last, this::failed);
      state.faultLog.freeRead();
    } else if (last > cleared.get() && crash != null) {
      blame(crash, last);
    }
    advance(cleared, last);
  }

  private void failed(long ticket, int part, KernelException failure) {
    QueuedWork work = work(ticket);
    LaunchFault fault = faultOf(work.submitter(), failure);
    if (part == StatusBlocks.WHOLE) {
      work.fault = fault;
    } else {
      work.failPart(part, fault);
    }
  }

  /** CUDA does not say which work crashed, so all that was outstanding shares one fault. */
  private void blame(Crash crash, long last) {
    long first = Math.max(retired(), cleared.get()) + 1;
    LaunchedCode latest = null;
    for (long ticket = first; ticket <= last; ticket++) {
      latest = work(ticket).code == null ? latest : work(ticket).code;
    }
    KernelException failure =
        latest != null ? latest.blame(crash) : crashOf("a queued copy", crash);
    LaunchFault fault = faultOf(work(last).submitter(), failure);
    for (long ticket = first; ticket <= last; ticket++) {
      work(ticket).fault = fault;
    }
    outcome = fault; // Also if only the copies behind a blocking launch were outstanding.
  }

  private static KernelException crashOf(String work, Crash crash) {
    return api().failure(work, String.valueOf(crash.getMessage()), null);
  }

  @Override
  protected void release(long ticket) {
    state.statuses.release(ticket);
  }

  @Override
  protected void release() {
    if (state.output != null) {
      state.output.free(device);
      state.output = null;
    }
    state.statuses.restart();
    device.states.giveBack(state);
  }

  @Override
  public long handle() {
    return state.stream.handle();
  }

  @Override
  public Event record() {
    return state.stream.record();
  }

  @Override
  protected void waitFor(Event event) {
    state.stream.waitFor(event);
  }

  @Override
  protected void waitFor(WorkQueue other) {
    state.stream.waitFor(((DriverQueue) other).state.stream);
  }

  @Override
  public ByteBuffer staging() {
    return state.stream.staging().duplicate();
  }

  @Override
  public void upload(ByteBuffer source, Region target) {
    send(stream -> stream.upload(target.addressForLaunch(true), source));
  }

  @Override
  public void download(Region source, ByteBuffer target) {
    send(stream -> stream.download(target, source.addressForLaunch(false)));
  }

  @Override
  public void transfer(Region source, Region target) {
    if (target.memory.flat != null || source.memory.flat != null) {
      super.transfer(source, target); // On the CPU, copy within the Java heap.
      return;
    }
    send(
        stream ->
            stream.copy(
                target.addressForLaunch(true), source.addressForLaunch(false), source.bytes()));
  }

  @Override
  public void zero(Region array) {
    if (array.memory.flat != null) {
      super.zero(array);
    } else {
      send(stream -> stream.zero(array.addressForLaunch(true), array.bytes()));
    }
  }

  /** Hands a launch to the driver, with the packed parameters. */
  void send(LoadedEntry program, Geometry blocks) throws Crash {
    current().code = program;
    program.entry().launch(state.stream, blocks, parameters.bytes);
  }

  /** Hands a copy or a fill to the driver. */
  void send(Consumer<Driver.Stream> work) {
    work.accept(state.stream);
  }
}
