package dev.jptx.runtime.compiled;

import dev.jptx.format.StatusLayout;
import dev.jptx.runtime.device.Command;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.driver.Driver;
import dev.jptx.runtime.driver.Geometry;
import dev.jptx.runtime.element.Primitive;
import dev.jptx.runtime.metadata.Metadata;
import dev.jptx.runtime.report.Reporter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a stream's queue, under its lock, and turns what commands would send to the driver
 * into nodes. So all loading and allocation is over before the driver starts to capture.
 */
final class GraphBuilder extends DriverQueue {
  /** A node's tag differs from every ticket's, and from other nodes' that share its stream. */
  private static final int MOST_TAGS = StatusBlocks.tag(0) - 1;

  private static final AtomicInteger TAGS = new AtomicInteger();

  final List<Driver.Node> nodes = new ArrayList<>();
  final List<LoadedEntry> entries = new ArrayList<>();
  final List<Printer> printers = new ArrayList<>();
  final Map<Integer, FaultLog.Origin> fallible = new HashMap<>();
  final Map<Table, Table.Copy> tables = new HashMap<>();

  /** One for each command, if any can fail. The caller closes them. */
  @Nullable Region statusBlocks;

  private final DriverQueue stream;
  private final List<Command> commands;
  private int command;

  record Printer(int tag, Reporter kernel) {}

  GraphBuilder(DriverQueue stream, List<Command> commands) {
    super(stream.device, stream.role, stream.state);
    this.stream = stream;
    this.commands = commands;
  }

  void build() {
    for (command = 0; command < commands.size(); command++) {
      if (!commands.get(command).isEmpty()) {
        commands.get(command).run(this);
      }
    }
  }

  @Override
  void packReporting(Metadata metadata, Reporter kernel) {
    int tag = Math.floorMod(TAGS.getAndIncrement(), MOST_TAGS) + 1;
    parameters.put(metadata.tagOffset, Integer.BYTES, tag);
    if (metadata.statusOffset != Metadata.ABSENT) {
      if (statusBlocks == null) {
        statusBlocks = device.allocate(Primitive.BYTE, (long) commands.size() * StatusLayout.SIZE);
      }
      long block = statusBlocks.address() + (long) command * StatusLayout.SIZE;
      parameters.put(metadata.statusOffset, Long.BYTES, block);
      fallible.put(tag, new FaultLog.Origin(command, kernel));
    }
    if (metadata.outputOffset != Metadata.ABSENT) {
      parameters.put(metadata.outputOffset, Long.BYTES, output().address);
      printers.add(new Printer(tag, kernel));
    }
  }

  /** If the table changes meanwhile, the first copy is the one that shows it. */
  @Override
  void keep(Table table, Table.Copy copy) {
    copy.use(stream);
    tables.putIfAbsent(table, copy);
  }

  @Override
  void send(LoadedEntry program, Geometry blocks) {
    Geometry geometry = blocks.copy();
    int size = parameters.bytes.limit();
    ByteBuffer packed = ByteBuffer.allocate(size).put(0, parameters.bytes, 0, size);
    entries.add(program);
    nodes.add(spare -> program.entry().launch(spare, geometry, packed));
  }

  @Override
  void send(Consumer<Driver.Stream> work) {
    nodes.add(work::accept);
  }
}
