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
      if (value.is(Op.SEXT)) {
        return of(value.operand(0));
      }
      boolean biased =
          value.isWithConstant(Op.ADD) && value.operand(1).bits() == (int) value.operand(1).bits();
      BitField field = BitField.of(biased ? value.operand(0) : value);
      int bias = biased ? (int) value.operand(1).bits() : 0;
      Shape shape = new Shape(field.start() % Byte.SIZE, field.width(), field.signed(), bias);
      return shape.shift + shape.width <= Byte.SIZE
              && shape.packedBias() == (byte) shape.packedBias()
          ? new Factor(field.word(), field.start() / Byte.SIZE, shape)
          : null;
    }
  }

  private record Term(Value value, boolean subtracted) {}

  /** A term that is {@code x * y} or, if {@code isDistance}, {@code (x - y) * (x - y)}. */
  private record Product(Term term, Factor x, Factor y, boolean isDistance) {
    /** What the products of one {@code dp4a} have in common. */
    List<Object> kind() {
      return List.of(x.shape, y.shape, isDistance, term.subtracted);
    }
  }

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
            isSum(value) && !pass.partial.contains(value) ? pass.rewrite(out, value) : null);
    if (pass.changed) {
      ValueNumbering.run(pass.kernel); // several sums may pack the same factors
      DeadCodeElimination.run(pass.kernel);
    }
  }

  private static boolean isSum(Value value) {
    return value.is(Op.ADD) || value.is(Op.SUB);
  }

  private boolean addsProduct(Value value) {
    return isSum(value)
        && value.type().isInteger()
        && (productOf(new Term(value.operand(0), false)) != null
            || productOf(new Term(value.operand(1), false)) != null);
  }

  /** In a {@code long} sum, either the product or its factors have been widened. */
  private @Nullable Product productOf(Term term) {
    boolean isUnsigned = term.value.is(Op.ZEXT);
    Value product = isUnsigned ? term.value.operand(0) : beforeWidening(term.value);
    if (!product.type().isInteger() || product.isConstant()) {
      return null;
    }
    boolean multiplies = product.is(Op.MUL);
    Value left = multiplies ? product.operand(0) : product;
    Value right = multiplies ? product.operand(1) : kernel.constant(Type.I32, 1);
    Value difference = beforeWidening(left);
    boolean isDistance = left == right && difference.is(Op.SUB);
    Factor x = Factor.of(isDistance ? difference.operand(0) : left);
    Factor y = x == null ? null : Factor.of(isDistance ? difference.operand(1) : right);
    if (x == null || y == null) {
      return null;
    }
    return isUnsigned && !isDistance && (mayBeNegative(x) || mayBeNegative(y))
        ? null
        : new Product(term, x, y, isDistance);
  }

  private static Value beforeWidening(Value value) {
    return value.is(Op.SEXT) ? value.operand(0) : value;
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
        if (isSum(value)) {
          value.operands().stream()
              .filter(operand -> uses[operand.id()] == 1 && sums.contains(operand))
              .forEach(partial::add);
          sums.add(value);
        }
      }
    }
  }

  private @Nullable Value rewrite(Builder out, Value sum) {
    List<Term> others = new ArrayList<>();
    Map<List<Object>, List<Product>> alike = new LinkedHashMap<>();
    for (Term term : termsOf(sum)) {
      Product product = productOf(term);
      if (product == null) {
        others.add(term);
      } else {
        alike.computeIfAbsent(product.kind(), key -> new ArrayList<>()).add(product);
      }
    }
    List<List<Product>> groups = new ArrayList<>();
    alike.values().forEach(products -> group(products, groups, others));
    if (groups.isEmpty()) {
      return null;
    }
    changed = true;
    entry.remark(
        groups.get(0).get(0).term.value.site(), "4 products of bytes merged into one dp4a");
    Value total = out.constant(sum.type(), 0);
    for (Term other : others) {
      total = out.emit(other.subtracted ? Op.SUB : Op.ADD, total, other.value);
    }
    for (List<Product> group : groups) {
      boolean subtracted = group.get(0).term.subtracted;
      if (sum.type() == Type.I32 && !subtracted) {
        total = addUp(out, group, total);
      } else {
        Value part = addUp(out, group, out.i32(0));
        Value wide = sum.type() == Type.I32 ? part : out.emit(Op.SEXT, part);
        total = out.emit(subtracted ? Op.SUB : Op.ADD, total, wide);
      }
    }
    return total;
  }

  private List<Term> termsOf(Value sum) {
    List<Term> terms = new ArrayList<>();
    Deque<Term> pending = new ArrayDeque<>(List.of(new Term(sum, false)));
    while (!pending.isEmpty()) {
      Term next = pending.pop();
      if (next.value == sum || partial.contains(next.value)) {
        pending.push(new Term(next.value.operand(1), next.subtracted != next.value.is(Op.SUB)));
        pending.push(new Term(next.value.operand(0), next.subtracted));
      } else {
        terms.add(next);
      }
    }
    return terms;
  }

  /** Takes four at a time if one permutation packs each side. The rest go to {@code others}. */
  private static void group(List<Product> products, List<List<Product>> groups, List<Term> others) {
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

  /** A squared difference is {@code xx + yy - 2xy}. */
  private static Value addUp(Builder out, List<Product> four, Value start) {
    List<Factor> xs = four.stream().map(Product::x).toList();
    List<Factor> ys = four.stream().map(Product::y).toList();
    if (!four.get(0).isDistance) {
      return dot(out, xs, ys, start);
    }
    Value squares = dot(out, xs, xs, dot(out, ys, ys, start));
    return out.emit(Op.ADD, squares, out.emit(Op.MUL, dot(out, xs, ys, out.i32(0)), -2));
  }

  /** With biases, {@code (x + c)(y + d)} is multiplied out. */
  private static Value dot(Builder out, List<Factor> xs, List<Factor> ys, Value start) {
    Shape xShape = xs.get(0).shape;
    Shape yShape = ys.get(0).shape;
    Packed x = pack(out, xs);
    Packed y = pack(out, ys);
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
