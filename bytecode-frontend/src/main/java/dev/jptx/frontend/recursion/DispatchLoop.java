package dev.jptx.frontend.recursion;

import dev.jptx.frontend.recursion.Subroutine.Body;
import dev.jptx.frontend.recursion.Subroutine.Call;
import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Cell;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The loop that stands for a recursion. Its header takes the number of a block, with that block's
 * arguments, and branches there. Each call and each return is a trip.
 *
 * <p>A return into the middle of another loop would give that one two entries. So the back edges of
 * loops that hold a call go through this header too.
 */
final class DispatchLoop {
  /**
   * One of the header's parameters. Targets share them, to save registers, but not those for
   * addresses, where the optimizer wants to know which arrays they can be.
   */
  private record Register(Type type, int number, @Nullable BasicBlock owner) {}

  /** A jump to the header. Its arguments are like the parameters of {@code signature}. */
  private record Transfer(
      BasicBlock from, Value target, BasicBlock signature, List<Value> arguments) {}

  private final Builder out;
  private final Value stack;
  private final Call outermost;
  private final Map<Subroutine, Body> bodies;
  private final BasicBlock header;
  private final Value wanted;
  private final Map<Register, Value> registers = new LinkedHashMap<>();

  /** By number. */
  private final List<BasicBlock> targets = new ArrayList<>();

  private final Map<BasicBlock, List<Value>> argumentsOf = new HashMap<>();

  DispatchLoop(Builder out, Value stack, Call outermost, Map<Subroutine, Body> bodies) {
    this.out = out;
    this.stack = stack;
    this.outermost = outermost;
    this.bodies = bodies;
    this.header = out.kernel().newBlock();
    this.wanted = out.kernel().addParameter(header, Type.I32);
  }

  void build() {
    List<BasicBlock> latches = new ArrayList<>();
    bodies.values().forEach(body -> latches.addAll(new SavedValues(out, stack, body).insert()));
    outermost.frameSize().replaceWith(out.i32(SavedValues.frameSize(0)));
    List<Transfer> trips = new ArrayList<>();
    for (Body body : bodies.values()) {
      body.calls().forEach(call -> trips.add(call(call)));
      trips.add(returnFrom(body.exit()));
    }
    for (BasicBlock from : latches) {
      Exit.Jump jump = (Exit.Jump) from.exit();
      BasicBlock target = jump.target();
      trips.add(new Transfer(from, number(target, target), target, jump.arguments()));
    }
    // The way out is the last target, so that what follows the loop comes after all its blocks.
    Transfer start = call(outermost);
    BasicBlock latch = out.kernel().newBlockLike(header);
    latch.exitBy(new Exit.Jump(header, latch.parameters()));
    jump(start, header);
    trips.forEach(trip -> jump(trip, latch));
    search(header, 0, targets.size());
  }

  private Transfer call(Call call) {
    Body callee = Objects.requireNonNull(bodies.get(call.callee()));
    out.enter(call.block());
    Value slot = SavedValues.returnSlot(out, stack, call.arguments().get(0).current());
    Value entry = number(callee.entry(), callee.entry());
    out.emit(Op.STORE, Cell.S32, slot, number(call.continuation(), callee.exit()));
    return new Transfer(call.block(), entry, callee.entry(), call.arguments());
  }

  private Transfer returnFrom(BasicBlock exit) {
    out.enter(exit);
    Value slot = SavedValues.returnSlot(out, stack, exit.parameters().get(0));
    return new Transfer(exit, out.emit(Op.LOAD, Cell.S32, slot), exit, exit.parameters());
  }

  /** Makes a block a target. Its parameters are like those of {@code signature}. */
  private Value number(BasicBlock target, BasicBlock signature) {
    if (argumentsOf.putIfAbsent(target, registersFor(signature)) == null) {
      targets.add(target);
    }
    return out.i32(targets.indexOf(target));
  }

  private List<Value> registersFor(BasicBlock signature) {
    List<Type> types = new ArrayList<>();
    List<Value> chosen = new ArrayList<>();
    for (Value parameter : signature.parameters()) {
      Type type = parameter.type();
      Register register =
          new Register(
              type, Collections.frequency(types, type), type.isAddress() ? signature : null);
      chosen.add(registers.computeIfAbsent(register, r -> out.kernel().addParameter(header, type)));
      types.add(type);
    }
    return chosen;
  }

  private void jump(Transfer transfer, BasicBlock to) {
    Map<Value, Value> given = new HashMap<>(Map.of(wanted, transfer.target));
    List<Value> used = registersFor(transfer.signature);
    for (int i = 0; i < used.size(); i++) {
      given.put(used.get(i), transfer.arguments.get(i));
    }
    List<Value> arguments =
        header.parameters().stream()
            .map(register -> given.getOrDefault(register, out.constant(register.type(), 0)))
            .toList();
    transfer.from.exitBy(new Exit.Jump(to, arguments));
  }

  /** A binary search among the targets from {@code low} up to {@code high}. */
  private void search(BasicBlock block, int low, int high) {
    out.enter(block);
    if (high - low == 1) {
      out.jump(targets.get(low), Objects.requireNonNull(argumentsOf.get(targets.get(low))));
      return;
    }
    int middle = (low + high) / 2;
    BasicBlock below = out.kernel().newBlock();
    BasicBlock above = out.kernel().newBlock();
    block.exitBy(new Exit.Branch(out.emit(Op.LT, wanted, middle), below, above, out.site()));
    search(below, low, middle);
    search(above, middle, high);
  }
}
