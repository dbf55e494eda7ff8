package dev.jptx.conformance.sass;

import static dev.jptx.conformance.sass.ThreadState.pair;
import static java.lang.Integer.toUnsignedLong;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** The meaning of one instruction that touches only registers and predicates. */
final class Arithmetic {
  private final ThreadState thread;
  private final Instruction instruction;
  private final List<Operand> operands;
  private int next;

  Arithmetic(ThreadState thread, Instruction instruction) {
    this.thread = thread;
    this.instruction = instruction;
    this.operands = instruction.operands();
  }

  void execute(Opcode opcode) {
    switch (opcode) {
      case MOV -> write(take(), read(take()));
      case CS2R -> clear();
      case HFMA2 -> moveHalves();
      case SEL -> select();
      case IADD -> add();
      case IMAD -> multiplyAdd();
      case LEA -> shiftAdd();
      case SHF -> funnelShift();
      case LOP3 -> logic();
      case PLOP3 -> predicateLogic();
      case ISETP -> compare();
      case IMNMX, VIADDMNMX -> extreme(opcode == Opcode.VIADDMNMX);
      case IABS -> write(take(), Math.abs(word()));
      case VABSDIFF -> write(take(), distance(word(), word()) + word());
      case PRMT -> write(take(), permute(word(), word(), word()));
      case IDP -> write(take(), dotProduct(word(), word()) + word());
      case FLO -> findLeadingOne();
      case POPC -> write(take(), Integer.bitCount(word()));
      case BREV -> write(take(), Integer.reverse(word()));
      case SGXT -> write(take(), extend(word(), count(word(), 32)));
      case P2R -> predicatesToRegister();
      case R2P -> registerToPredicates();
      case I2F -> thread.set(take(), Float.floatToRawIntBits(roundedUp(read(take()))));
      case MUFU -> write(take(), Float.floatToRawIntBits(1 / Float.intBitsToFloat(word())));
      case F2I -> write(take(), truncated(Float.intBitsToFloat(word())));
      default -> throw unknown();
    }
    require(next == operands.size());
  }

  /** The second and third modifiers are the types of the bytes. */
  private int dotProduct(int a, int b) {
    require(instruction.has("4A"));
    int sum = 0;
    for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
      sum += byteAs(1, a >> shift) * byteAs(2, b >> shift);
    }
    return sum;
  }

  private int byteAs(int modifier, int bits) {
    return instruction.modifiers().get(modifier).equals("S8") ? (byte) bits : bits & 0xff;
  }

  private Operand take() {
    require(next < operands.size());
    return operands.get(next++);
  }

  /** As many as come next. */
  private List<Operand> takePredicates() {
    int first = next;
    while (next < operands.size() && operands.get(next).isPredicate()) {
      next++;
    }
    return operands.subList(first, next);
  }

  private List<Operand> takeValues() {
    int first = next;
    while (next < operands.size() && !operands.get(next).isPredicate()) {
      next++;
    }
    return operands.subList(first, next);
  }

  private int word() {
    return thread.get(take());
  }

  private boolean has(String modifier) {
    return instruction.has(modifier);
  }

  private boolean isLong() {
    return has("64") || has("U64") || has("S64");
  }

  private boolean isUnsigned() {
    return has("U32") || has("U64");
  }

  /** Of the instruction's type. */
  private long read(Operand operand) {
    return isLong() ? thread.getLong(operand) : widen(thread.get(operand));
  }

  private long widen(int word) {
    return isUnsigned() ? toUnsignedLong(word) : word;
  }

  private void write(Operand register, long value) {
    if (isLong()) {
      thread.setLong(register, value);
    } else {
      thread.set(register, (int) value);
    }
  }

  private int order(long x, long y) {
    return isUnsigned() ? Long.compareUnsigned(x, y) : Long.compare(x, y);
  }

  private void require(boolean known) {
    if (!known) {
      throw unknown();
    }
  }

  private UnknownInstruction unknown() {
    return new UnknownInstruction(
        instruction.text().replaceAll("\\b(U?[RP]|0x)\\p{XDigit}+", "$1"));
  }

  private void clear() {
    Operand result = take();
    require(take().text().equals("SRZ"));
    thread.set(result, 0);
    if (!has("32")) {
      thread.setWord(result, 1, 0);
    }
  }

  /** {@code -0 * 0 + c}, on two halves, is a way to load a constant. */
  private void moveHalves() {
    Operand result = take();
    require(take().text().equals("-RZ") && take().text().equals("RZ"));
    thread.set(result, (halfBits(take().text()) << 16) | halfBits(take().text()));
  }

  private int halfBits(String decimal) {
    if (decimal.equals("+QNAN")) {
      return 0x7fff; // the only NaN that arithmetic gives
    }
    require(decimal.matches("[-+]?(INF|[\\d.]+(e[-+]\\d+)?)"));
    int sign = decimal.startsWith("-") ? 0x8000 : 0;
    if (decimal.endsWith("INF")) {
      return sign | 0x7c00;
    }
    double magnitude = Math.abs(Double.parseDouble(decimal));
    int exponent = Math.max(Math.getExponent(magnitude), -14);
    return sign | (((exponent + 14) << 10) + (int) Math.scalb(magnitude, 10 - exponent));
  }

  private void select() {
    Operand result = take();
    long x = read(take());
    long y = read(take());
    write(result, thread.test(take()) ? x : y);
  }

  private int carriesIn() {
    int carries = 0;
    for (Operand carry : takePredicates()) {
      carries += thread.test(carry) ? 1 : 0;
    }
    return carries;
  }

  /** Three addends can carry twice. */
  private void carryOut(List<Operand> predicates, long carries) {
    for (int i = 0; i < predicates.size(); i++) {
      thread.set(predicates.get(i), carries > i);
    }
  }

  private void add() {
    Operand result = take();
    List<Operand> carries = takePredicates();
    long low = 0;
    long high = 0;
    for (Operand addend : takeValues()) {
      low += thread.addend(addend);
      high += isLong() ? highAddend(addend) : 0;
    }
    low += carriesIn();
    high += low >> 32;
    write(result, pair((int) low, (int) high));
    carryOut(carries, isLong() ? high >> 32 : high);
  }

  /** The 1 of a negation has gone into the low word. */
  private long highAddend(Operand addend) {
    int word = thread.word(addend, 1);
    return toUnsignedLong(addend.prefix() == ' ' ? word : ~word);
  }

  private void multiplyAdd() {
    Operand result = take();
    List<Operand> carries = takePredicates();
    long product = read(take()) * read(take());
    Operand addend = take();
    long low = toUnsignedLong((int) product) + thread.addend(addend) + carriesIn();
    if (!has("WIDE") && !has("HI")) {
      require(carries.isEmpty());
      thread.set(result, (int) low);
      return;
    }
    long high = (product >>> 32) + highAddend(addend) + (low >> 32);
    if (has("WIDE")) {
      thread.setLong(result, pair((int) low, (int) high));
    } else {
      thread.set(result, (int) high);
    }
    carryOut(carries, high >> 32);
  }

  /** The prefix of the shifted operand applies after the shift. */
  private void shiftAdd() {
    Operand result = take();
    List<Operand> carries = takePredicates();
    Operand shifted = take();
    long addend = thread.addend(take());
    int low = thread.word(shifted, 0);
    int high = has("SX32") ? low >> 31 : has("HI") ? thread.word(take(), 0) : 0;
    long moved = pair(low, high) << word();
    int half = (int) (has("HI") ? moved >> 32 : moved);
    long sum = ThreadState.prefixed(shifted, half) + addend + carriesIn();
    thread.set(result, (int) sum);
    carryOut(carries, sum >> 32);
  }

  private int count(int count, int limit) {
    return has("W") ? count & (limit - 1) : (int) Math.min(toUnsignedLong(count), limit);
  }

  private void funnelShift() {
    Operand result = take();
    int low = word();
    int count = count(word(), isLong() ? 64 : 32);
    long both = pair(low, word());
    // In two steps, since the count may be 64.
    int half = count / 2;
    long moved =
        has("L")
            ? both << half << (count - half)
            : isUnsigned() ? both >>> half >>> (count - half) : both >> half >> (count - half);
    thread.set(result, (int) (has("HI") ? moved >> 32 : moved));
  }

  private static int lookUp(int a, int b, int c, int table) {
    int result = 0;
    for (int row = 0; row < 8; row++) {
      if (((table >> row) & 1) != 0) {
        result |= ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
      }
    }
    return result;
  }

  private void logic() {
    List<Operand> nonZero = takePredicates();
    Operand result = take();
    int value = lookUp(word(), word(), word(), word());
    boolean anyway = thread.test(take());
    thread.set(result, value);
    nonZero.forEach(predicate -> thread.set(predicate, value != 0 || anyway));
  }

  private void predicateLogic() {
    List<Operand> results = List.of(take(), take());
    int a = bit(take());
    int b = bit(take());
    int c = bit(take());
    results.forEach(result -> thread.set(result, (lookUp(a, b, c, word()) & 1) != 0));
  }

  /** A predicate, or the sign of a register. */
  private int bit(Operand operand) {
    if (operand.text().endsWith(".SIGN")) {
      return thread.get(Operand.parse(operand.text().replace(".SIGN", ""))) >>> 31;
    }
    return thread.test(operand) ? 1 : 0;
  }

  /** With {@code .EX} it compares high words, and the last operand is the result for the low. */
  private void compare() {
    Operand result = take();
    Operand opposite = take();
    int order = order(read(take()), read(take()));
    boolean other = thread.test(take());
    boolean holds =
        switch (instruction.modifiers().get(0)) {
          case "LT" -> order < 0;
          case "LE" -> order <= 0;
          case "GT" -> order > 0;
          case "GE" -> order >= 0;
          case "EQ" -> order == 0;
          case "NE" -> order != 0;
          default -> throw unknown();
        };
    if (has("EX")) {
      // nvdisasm leaves out a final PT.
      boolean low = next == operands.size() || thread.test(take());
      holds = order == 0 ? low : holds;
    }
    thread.set(result, combine(holds, other));
    thread.set(opposite, combine(!holds, other));
  }

  private boolean combine(boolean x, boolean y) {
    return has("AND") ? x && y : has("OR") ? x || y : x != y;
  }

  /** The predicate after the values chooses the minimum. Others are known only if unused. */
  private void extreme(boolean addsFirstTwo) {
    List<Operand> unused = new ArrayList<>(takePredicates());
    Operand result = take();
    unused.addAll(takePredicates());
    List<Operand> values = takeValues();
    int sign = thread.test(take()) ? -1 : 1;
    unused.addAll(takePredicates());
    require(unused.stream().allMatch(predicate -> predicate.number() == Operand.FIXED));
    long best = read(values.get(0));
    for (int i = 1; i < values.size(); i++) {
      long value = read(values.get(i));
      if (addsFirstTwo && i == 1) {
        best = widen((int) (best + value));
      } else if (sign * order(value, best) > 0) {
        best = value;
      }
    }
    write(result, has("RELU") ? Math.max(best, 0) : best);
  }

  private long distance(int x, int y) {
    return Math.abs(widen(x) - widen(y));
  }

  private static int permute(int low, int selectors, int high) {
    int result = 0;
    for (int i = 0; i < 4; i++) {
      int selector = selectors >> (4 * i);
      byte chosen = (byte) (pair(low, high) >> (8 * (selector & 7)));
      result |= (((selector & 8) != 0 ? chosen >> 7 : chosen) & 0xff) << (8 * i);
    }
    return result;
  }

  private void findLeadingOne() {
    require(isUnsigned());
    Operand result = take();
    int zeros = Integer.numberOfLeadingZeros(word());
    thread.set(result, has("SH") && zeros < 32 ? zeros : 31 - zeros);
  }

  private long extend(int word, int bits) {
    return bits == 0 ? 0 : widen(word << (32 - bits)) >> (32 - bits);
  }

  private void predicatesToRegister() {
    Operand result = take();
    String file = take().text();
    require(file.equals("PR") || file.equals("UPR"));
    int others = word();
    int mask = word();
    int bits = 0;
    for (int i = 0; i < 7; i++) {
      bits |= bit(Operand.parse(file.replace("R", "") + i)) << i;
    }
    thread.set(result, (bits & mask) | (others & ~mask));
  }

  private void registerToPredicates() {
    require(take().text().equals("PR"));
    int bits = word();
    int mask = word();
    for (int i = 0; i < 7; i++) {
      if (((mask >> i) & 1) != 0) {
        thread.set(Operand.parse("P" + i), ((bits >> i) & 1) != 0);
      }
    }
  }

  private float roundedUp(long value) {
    require(has("RP"));
    BigDecimal exact = new BigDecimal(isUnsigned() ? Long.toUnsignedString(value) : "" + value);
    float nearest = exact.floatValue();
    return new BigDecimal(nearest).compareTo(exact) < 0 ? Math.nextUp(nearest) : nearest;
  }

  private long truncated(float value) {
    require(isUnsigned() && has("TRUNC"));
    if (value >= (isLong() ? 0x1p64f : 0x1p32f)) {
      return -1;
    }
    return (value > 0 ? new BigDecimal(value).toBigInteger() : BigInteger.ZERO).longValue();
  }
}
