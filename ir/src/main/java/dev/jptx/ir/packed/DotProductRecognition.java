package dev.jptx.ir.packed;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.launch.KernelEntry;
import dev.jptx.ir.passes.DeadCodeElimination;
import dev.jptx.ir.passes.Rewriter;
import dev.jptx.ir.passes.ValueNumbering;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Replaces four products of bytes in a sum by one {@code dp4a}, where their factors lie packed in
 * words already: because vectorization has merged their loads, or the user has unpacked them. Sums
 * of integers wrap, so their terms may be added in any order.
 */
public final class DotProductRecognition {
  private static final int LANES = 4;
  private static final int IN_ORDER = 0x3210;

  /**
   * What four factors must share to be packed: each is so many bits of a byte, plus a bias.
   *
   * @param width 0 for a constant, which is a whole byte
   */
  private record Shape(int shift, int width, boolean signed, int bias) {
    boolean isNarrow() {
      return 0 < width && width < Byte.SIZE;
    }

    /** A narrow field with a sign is packed without, as {@code (bits ^ half) - half}. */
    int half() {
      return signed && isNarrow() ? 1 << (width - 1) : 0;
    }

    int packedBias() {
      return bias - half();
    }

    boolean isPackedSigned() {
      return signed && !isNarrow();
    }
  }

  /** Some bits of one byte of a word, or a constant. */
  private record Factor(Value word, int place, Shape shape) {
    static @Nullable Factor of(Value value) {
      if (value.isConstant()) {
        boolean signed = value.bits() <= Byte.MAX_VALUE;
        return value.bits() == (signed ? (byte) value.bits() : value.bits() & 0xff)
            ? new Factor(value, 0, new Shape(0, 0, signed, 0))
            : null;
      }
      boolean biased = value.isWithConstant(Op.ADD);
      BitField field = BitField.of(biased ? value.operand(0) : value);
      int bias = biased ? (int) value.operand(1).bits() : 0;
      Shape shape = new Shape(field.start() % Byte.SIZE, field.width(), field.signed(), bias);
      return shape.shift + shape.width <= Byte.SIZE
              && shape.packedBias() == (byte) shape.packedBias()
          ? new Factor(field.word(), field.start() / Byte.SIZE, shape)
          : null;
    }
  }

  /** A term of a sum. Only its second factor may be a constant. */
  private record Product(Value term, Factor x, Factor y) {}

  private final KernelEntry entry;
  private final IrKernel kernel;

  /** The sums whose only use is in another sum of their block. */
  private final Set<Value> partial = new HashSet<>();

  private boolean changed;

  private DotProductRecognition(KernelEntry entry) {
    this.entry = entry;
    this.kernel = entry.kernel();
  }

  public static void run(KernelEntry entry) {
    DotProductRecognition pass = new DotProductRecognition(entry);
    ControlFlow flow = ControlFlow.of(pass.kernel);
    if (!flow.hasInstruction(pass::addsProduct)) {
      return;
    }
    pass.findPartialSums(flow);
    Rewriter.everywhere(
        pass.kernel,
        (out, value) ->
            value.is(Op.ADD) && !pass.partial.contains(value) ? pass.rewrite(out, value) : null);
    if (pass.changed) {
      ValueNumbering.run(pass.kernel); // several sums may pack the same factors
      DeadCodeElimination.run(pass.kernel);
    }
  }

  private boolean addsProduct(Value value) {
    return value.is(Op.ADD)
        && (productOf(value.operand(0)) != null || productOf(value.operand(1)) != null);
  }

  /** In a {@code long} sum, it is an {@code int} product that has been widened. */
  private @Nullable Product productOf(Value term) {
    Value product = term.is(Op.SEXT) || term.is(Op.ZEXT) ? term.operand(0) : term;
    if (product.type() != Type.I32 || product.isConstant()) {
      return null;
    }
    boolean multiplies = product.is(Op.MUL);
    Factor x = Factor.of(multiplies ? product.operand(0) : product);
    Factor y =
        x == null
            ? null
            : Factor.of(multiplies ? product.operand(1) : kernel.constant(Type.I32, 1));
    return x == null || y == null || (term.is(Op.ZEXT) && (mayBeNegative(x) || mayBeNegative(y)))
        ? null
        : new Product(term, x, y);
  }

  private static boolean mayBeNegative(Factor factor) {
    return factor.word.isConstant()
        ? factor.word.bits() < 0
        : factor.shape.signed || factor.shape.bias < 0;
  }

  private void findPartialSums(ControlFlow flow) {
    int[] uses = new int[kernel.valueCount()];
    for (BasicBlock block : flow.blocks()) {
      block.body().forEach(value -> value.operands().forEach(operand -> uses[operand.id()]++));
      block.exit().operands().forEach(operand -> uses[operand.id()]++);
    }
    for (BasicBlock block : flow.blocks()) {
      Set<Value> sums = new HashSet<>();
      for (Value value : block.body()) {
        if (value.is(Op.ADD)) {
          value.operands().stream()
              .filter(operand -> uses[operand.id()] == 1 && sums.contains(operand))
              .forEach(partial::add);
          sums.add(value);
        }
      }
    }
  }

  private @Nullable Value rewrite(Builder out, Value sum) {
    List<Value> others = new ArrayList<>();
    Map<List<Shape>, List<Product>> alike = new LinkedHashMap<>();
    for (Value term : termsOf(sum)) {
      Product product = productOf(term);
      if (product == null) {
        others.add(term);
      } else {
        alike
            .computeIfAbsent(List.of(product.x.shape, product.y.shape), key -> new ArrayList<>())
            .add(product);
      }
    }
    List<List<Product>> groups = new ArrayList<>();
    alike.values().forEach(products -> group(products, groups, others));
    if (groups.isEmpty()) {
      return null;
    }
    changed = true;
    entry.remark(groups.get(0).get(0).term.site(), "4 products of bytes merged into one dp4a");
    Value total = out.constant(sum.type(), 0);
    for (Value other : others) {
      total = out.emit(Op.ADD, total, other);
    }
    for (List<Product> group : groups) {
      total =
          sum.type() == Type.I32
              ? dot(out, group, total)
              : out.emit(Op.ADD, total, out.emit(Op.SEXT, dot(out, group, out.i32(0))));
    }
    return total;
  }

  private List<Value> termsOf(Value sum) {
    List<Value> terms = new ArrayList<>();
    Deque<Value> pending = new ArrayDeque<>(sum.operands());
    while (!pending.isEmpty()) {
      Value next = pending.pop();
      if (partial.contains(next)) {
        pending.push(next.operand(1));
        pending.push(next.operand(0));
      } else {
        terms.add(next);
      }
    }
    return terms;
  }

  /** Takes four at a time if one permutation packs each side. The rest go to {@code others}. */
  private static void group(
      List<Product> products, List<List<Product>> groups, List<Value> others) {
    products.sort(
        Comparator.comparingInt((Product product) -> product.x.word.id())
            .thenComparingInt(product -> product.x.place));
    for (int i = 0; i < products.size(); ) {
      List<Product> four = products.subList(i, Math.min(i + LANES, products.size()));
      if (four.size() == LANES
          && isPacked(four.stream().map(Product::x).toList())
          && isPacked(four.stream().map(Product::y).toList())) {
        groups.add(four);
        i += LANES;
      } else {
        others.add(products.get(i++).term);
      }
    }
  }

  private static boolean isPacked(List<Factor> factors) {
    return factors.get(0).shape.width == 0 || wordsOf(factors).size() <= 2;
  }

  private static List<Value> wordsOf(List<Factor> factors) {
    return factors.stream().map(Factor::word).distinct().toList();
  }

  /** With biases, {@code (x + c)(y + d)} is multiplied out. */
  private static Value dot(Builder out, List<Product> four, Value start) {
    Shape xShape = four.get(0).x.shape;
    Shape yShape = four.get(0).y.shape;
    Packed x = pack(out, four.stream().map(Product::x).toList());
    Packed y = pack(out, four.stream().map(Product::y).toList());
    Value sum = x.dot(out, y, start);
    if (xShape.packedBias() != 0) {
      sum = new Packed(splat(out, xShape.packedBias()), true).dot(out, y, sum);
    }
    if (yShape.packedBias() != 0) {
      sum = new Packed(splat(out, yShape.packedBias()), true).dot(out, x, sum);
    }
    return out.emit(Op.ADD, sum, (long) LANES * xShape.packedBias() * yShape.packedBias());
  }

  /** Four bytes in a word. */
  private record Packed(Value word, boolean signed) {
    Value dot(Builder out, Packed other, Value sum) {
      if (signed == other.signed) {
        return out.emit(signed ? Op.DP4A : Op.DP4A_UNSIGNED, word, other.word, sum);
      }
      return signed ? other.dot(out, this, sum) : out.emit(Op.DP4A_MIXED, word, other.word, sum);
    }
  }

  private static Packed pack(Builder out, List<Factor> factors) {
    Shape shape = factors.get(0).shape;
    Value bytes = shape.width == 0 ? constants(out, factors) : permuted(out, factors);
    if (shape.isNarrow()) {
      Value shifted = out.emit(Op.USHR, bytes, shape.shift);
      Value fields = out.emit(Op.AND, shifted, splat(out, (1 << shape.width) - 1));
      bytes = out.emit(Op.XOR, fields, splat(out, shape.half()));
    }
    return new Packed(bytes, shape.isPackedSigned());
  }

  private static Value constants(Builder out, List<Factor> factors) {
    int bits = 0;
    for (int i = 0; i < LANES; i++) {
      bits |= ((int) factors.get(i).word.bits() & 0xff) << (Byte.SIZE * i);
    }
    return out.i32(bits);
  }

  private static Value permuted(Builder out, List<Factor> factors) {
    List<Value> words = wordsOf(factors);
    int selector = 0;
    for (int i = 0; i < LANES; i++) {
      Factor factor = factors.get(i);
      selector |= (LANES * words.indexOf(factor.word) + factor.place) << (4 * i);
    }
    return selector == IN_ORDER
        ? words.get(0)
        : out.emit(Op.PERMUTE, words.get(0), words.get(words.size() - 1), out.i32(selector));
  }

  private static Value splat(Builder out, int value) {
    return out.i32((value & 0xff) * 0x01010101);
  }
}
