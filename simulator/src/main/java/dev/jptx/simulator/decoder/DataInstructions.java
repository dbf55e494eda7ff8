package dev.jptx.simulator.decoder;

import static dev.jptx.simulator.numeric.PtxType.B128;
import static dev.jptx.simulator.numeric.PtxType.B16;
import static dev.jptx.simulator.numeric.PtxType.B32;
import static dev.jptx.simulator.numeric.PtxType.B64;
import static dev.jptx.simulator.numeric.PtxType.B8;
import static dev.jptx.simulator.numeric.PtxType.BF16;
import static dev.jptx.simulator.numeric.PtxType.BF16X2;
import static dev.jptx.simulator.numeric.PtxType.F16;
import static dev.jptx.simulator.numeric.PtxType.F16X2;
import static dev.jptx.simulator.numeric.PtxType.F32;
import static dev.jptx.simulator.numeric.PtxType.F64;
import static dev.jptx.simulator.numeric.PtxType.PRED;
import static dev.jptx.simulator.numeric.PtxType.S16;
import static dev.jptx.simulator.numeric.PtxType.S32;
import static dev.jptx.simulator.numeric.PtxType.S64;
import static dev.jptx.simulator.numeric.PtxType.S8;
import static dev.jptx.simulator.numeric.PtxType.U16;
import static dev.jptx.simulator.numeric.PtxType.U32;
import static dev.jptx.simulator.numeric.PtxType.U64;
import static dev.jptx.simulator.numeric.PtxType.U8;

import dev.jptx.simulator.memory.MemoryOrder;
import dev.jptx.simulator.memory.VariableLayout;
import dev.jptx.simulator.numeric.LaneOp;
import dev.jptx.simulator.numeric.PtxType;
import dev.jptx.simulator.numeric.ReductionOp;
import dev.jptx.simulator.program.SpecialRegister;
import dev.jptx.simulator.steps.Access;
import dev.jptx.simulator.steps.Atomic;
import dev.jptx.simulator.steps.Load;
import dev.jptx.simulator.steps.Store;
import dev.jptx.simulator.syntax.PtxOperand;
import dev.jptx.simulator.syntax.Space;
import dev.jptx.simulator.syntax.Statement;
import java.util.EnumSet;
import java.util.Set;

/** Moves, loads, stores, atomics and addresses. */
record DataInstructions(Statement s, Operands o, Emitter e) {
  private static final Set<PtxType> MOVABLE =
      EnumSet.of(PRED, B16, B32, B64, B128, U16, U32, U64, S16, S32, S64, F32, F64);
  private static final Set<PtxType> STORABLE =
      EnumSet.of(B8, B16, B32, B64, B128, U8, U16, U32, U64, S8, S16, S32, S64, F32, F64);

  void decode() {
    switch (s.opcode) {
      case "mov" -> move();
      case "ld", "ldu" -> load();
      case "st" -> store();
      case "atom", "red" -> atomic();
      case "cvta" -> convertAddress();
      case "isspacep" -> {
        Space space = s.space();
        int window = e.field(o.in(1, U64), 32, 32);
        o.out(
            PRED,
            space.isWindowed() ? e.equal(window, space.window() >> 32) : isGlobal(space, window));
      }
      case "mapa" -> mapToBlock();
      case "getctarank" -> rankOfAddress();
      case "createpolicy" -> {
        // Caches are not simulated, so any policy will do.
        s.ignore(".");
        s.operand(Math.max(0, s.operandCount() - 1));
        o.out(B64, e.constant(0));
      }
      default -> {
        s.ignore(".L");
        s.has(".tensormap");
        o.place(0, s.space());
      }
    }
  }

  private int isGlobal(Space space, int window) {
    if (space != Space.GLOBAL)
      throw s.error("isspacep is supported for .global, .shared, .local and .param");
    return e.less(U64, e.constant(Space.PARAM.window() >> 32), window);
  }

  private void move() {
    int width = vectorWidth();
    PtxType type = s.type(MOVABLE);
    PtxOperand to = s.operand(0);
    PtxOperand from = s.operand(1);
    if (width > 1 || type == B128) {
      int count = type == B128 ? 2 : width;
      PtxType element = type == B128 ? B64 : type;
      o.writeAll(
          o.elements(to, count),
          element,
          false,
          o.readAll(o.elements(from, count), element, false));
    } else if (o.width(from) > 1) {
      PtxType part = part(type, o.width(from));
      int[] parts = o.readAll(o.elements(from, o.width(from)), part, false);
      int whole = parts[0];
      for (int i = 1; i < parts.length; i++) whole = e.pack(whole, parts[i], i * part.bits);
      o.out(type, whole);
    } else if (o.width(to) > 1) {
      PtxType part = part(type, o.width(to));
      int whole = o.in(1, type);
      int[] parts = new int[o.width(to)];
      for (int i = 0; i < parts.length; i++) parts[i] = e.field(whole, i * part.bits, part.bits);
      o.writeAll(o.elements(to, parts.length), part, false, parts);
    } else {
      o.writeAll(
          o.elements(to, 1), type, false, o.readAnything(o.elements(from, 1).get(0), type, false));
    }
  }

  private PtxType part(PtxType whole, int count) {
    if (whole.kind != PtxType.Kind.BITS || (count != 2 && count != 4) || whole.bits / count < 8) {
      throw s.error("a " + whole + " cannot be made of " + count + " parts");
    }
    return PtxType.of(PtxType.Kind.BITS, whole.bits / count);
  }

  private int vectorWidth() {
    String vector = s.optional(".v2", ".v4", ".v8");
    return vector.isEmpty() ? 1 : vector.charAt(2) - '0';
  }

  /** What a load or store moves: {@code count} elements of a type of at most 64 bits. */
  private record Shape(PtxType type, int count) {
    int bytes() {
      return type.bytes() * count;
    }
  }

  private Shape shape() {
    int width = vectorWidth();
    PtxType type = s.type(STORABLE);
    if (type.bytes() * width > 32) throw s.error("an access is at most 256 bits wide");
    return type == B128 ? new Shape(B64, 2 * width) : new Shape(type, width);
  }

  private void load() {
    Space space = s.space();
    Shape shape = shape();
    MemoryOrder order = order(space, ".acquire");
    if (space == Space.GLOBAL && order == MemoryOrder.WEAK) s.has(".nc");
    s.optional(".ca", ".cg", ".cs", ".lu", ".cv");
    cacheHints(2);
    Operands.Place place = place(1, space, shape);
    VariableLayout.Slot slot = place.slot();
    int bytes = shape.type.bytes();
    int[] values = new int[shape.count];
    for (int i = 0; i < values.length; i++) {
      values[i] =
          slot != null && slot.space() == Space.PARAM
              ? e.argument(slot.offset() + (int) place.offset() + i * bytes, bytes)
              : e.add(new Load(element(place, shape, i, order)));
    }
    o.writeAll(o.elements(s.operand(0), shape.count), shape.type, true, values);
  }

  private void store() {
    Space space = s.space();
    Shape shape = shape();
    MemoryOrder order = order(space, ".release");
    s.optional(".wb", ".cg", ".cs", ".wt");
    cacheHints(2);
    Operands.Place place = place(0, space, shape);
    if (place.space() == Space.PARAM || place.space() == Space.CONST)
      throw s.error("a kernel's parameters and constants are read-only");
    int[] values = o.readAll(o.elements(s.operand(1), shape.count), shape.type, true);
    for (int i = 0; i < values.length; i++)
      e.add(new Store(element(place, shape, i, order), values[i], false));
  }

  /** The address of a load or store. One that names a parameter is checked at once. */
  private Operands.Place place(int operand, Space space, Shape shape) {
    Operands.Place place = o.place(operand, space);
    VariableLayout.Slot slot = place.slot();
    if (slot != null && (space == Space.PARAM || slot.space() == Space.PARAM)) {
      if (place.offset() < 0 || place.offset() + shape.bytes() > slot.size()) {
        throw s.error(
            "the access goes beyond the " + slot.size() + " bytes of parameter " + slot.name());
      }
      if (((place.offset() | slot.offset()) & (shape.bytes() - 1)) != 0) {
        throw s.error(
            "the access to parameter "
                + slot.name()
                + " is misaligned: it needs "
                + shape.bytes()
                + " bytes");
      }
    }
    return place;
  }

  private Access.Target element(Operands.Place place, Shape shape, int index, MemoryOrder order) {
    return e.target(place, shape.type.bytes(), shape.count, index, order);
  }

  private MemoryOrder order(Space space, String strongest) {
    if (s.has(".weak")) return MemoryOrder.WEAK;
    if (s.has(".volatile")) return MemoryOrder.RELAXED;
    MemoryOrder order = MemoryOrder.named(s.optional(".relaxed", strongest), MemoryOrder.WEAK);
    if (order == MemoryOrder.WEAK) return order;
    requireSharable(space);
    return order.at(s.required(".cta", ".cluster", ".gpu", ".sys"));
  }

  private void requireSharable(Space space) {
    if (space != Space.GLOBAL && !space.isShared() && space != Space.GENERIC) {
      throw s.error("threads cannot synchronize through " + space + " memory");
    }
  }

  private void cacheHints(int policyOperand) {
    if (s.has(".L2::cache_hint")) o.in(policyOperand, B64);
    s.ignore(".L1::");
    s.ignore(".L2::");
  }

  private void atomic() {
    Space space = s.space();
    requireSharable(space);
    boolean returns = s.opcode.equals("atom");
    MemoryOrder order = MemoryOrder.named(s.optional(".relaxed", ".release"), MemoryOrder.RELAXED);
    if (returns) order = MemoryOrder.named(s.optional(".acquire", ".acq_rel"), order);
    order = order.at(s.optional(".cta", ".cluster", ".gpu", ".sys"));
    String name = returns ? s.optional(".cas", ".exch") : "";
    if (name.isEmpty())
      name = s.required(".add", ".min", ".max", ".and", ".or", ".xor", ".inc", ".dec");
    PtxType type =
        switch (name) {
          case ".add" ->
              s.has(".noftz") ? s.type(F16, F16X2, BF16, BF16X2) : s.type(U32, S32, U64, F32, F64);
          case ".min", ".max" -> s.type(U32, S32, U64, S64);
          case ".inc", ".dec" -> s.type(U32);
          case ".cas" -> s.type(B16, B32, B64);
          default -> s.type(B32, B64);
        };
    int next = returns ? 1 : 0;
    Access.Target target = element(o.place(next++, space), new Shape(type, 1), 0, order);
    int b = o.in(next++, type);
    int c = name.equals(".cas") ? o.in(next++, type) : b;
    cacheHints(next);
    int old = e.add(new Atomic(target, ReductionOp.named(name), type, b, c));
    if (returns) o.out(type, old);
  }

  private PtxType clusterAddressType() {
    Space space = s.space();
    if (space != Space.CLUSTER && space != Space.GENERIC)
      throw s.error(s.opcode + " takes a .shared::cluster or a generic address");
    return space == Space.CLUSTER ? s.type(U32, U64) : s.type(U64);
  }

  /** A rank outside the cluster gives an address that no access accepts. */
  private void mapToBlock() {
    PtxType type = clusterAddressType();
    int own = e.and(o.readAnything(s.operand(1), type, false), ~e.layout.rankBits());
    int rank = o.in(2, U32);
    int named = e.op(LaneOp.ADD, U32, e.min(U32, rank, e.constant(14)), e.constant(1));
    int isOwn = e.op(LaneOp.EQUAL, U32, rank, e.special(SpecialRegister.CLUSTER_CTARANK));
    o.out(type, e.select(isOwn, own, e.pack(own, named, VariableLayout.RANK_SHIFT)));
  }

  private void rankOfAddress() {
    int address = o.readAnything(s.operand(1), clusterAddressType(), false);
    int named = e.field(e.and(address, e.layout.rankBits()), VariableLayout.RANK_SHIFT, 4);
    o.out(
        U32,
        e.select(
            e.equal(named, 0),
            e.special(SpecialRegister.CLUSTER_CTARANK),
            e.op(LaneOp.SUBTRACT, U32, named, e.constant(1))));
  }

  private void convertAddress() {
    LaneOp op = s.has(".to") ? LaneOp.SUBTRACT : LaneOp.ADD;
    Space space = s.space();
    if (space == Space.GENERIC) throw s.error("cvta needs a state space");
    int address = o.readAnything(s.operand(1), s.type(U64), false);
    o.out(U64, space.isWindowed() ? e.op(op, U64, address, e.constant(space.window())) : address);
  }
}
