package dev.jptx.fingerprint;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Hashes a {@code Code} attribute. A tool that reorders the constant pool swaps {@code ldc} for
 * {@code ldc_w} and so moves instructions; jumps therefore count instructions, not bytes.
 */
final class Code {
  private static final int BIPUSH = 16;
  private static final int SIPUSH = 17;
  private static final int LDC = 18;
  private static final int LDC_W = 19;
  private static final int LDC2_W = 20;
  private static final int ILOAD = 21;
  private static final int ALOAD = 25;
  private static final int ISTORE = 54;
  private static final int ASTORE = 58;
  private static final int IINC = 132;
  private static final int IFEQ = 153;
  private static final int JSR = 168;
  private static final int RET = 169;
  private static final int TABLESWITCH = 170;
  private static final int LOOKUPSWITCH = 171;
  private static final int GETSTATIC = 178;
  private static final int INVOKESTATIC = 184;
  private static final int INVOKEINTERFACE = 185;
  private static final int INVOKEDYNAMIC = 186;
  private static final int NEW = 187;
  private static final int NEWARRAY = 188;
  private static final int ANEWARRAY = 189;
  private static final int CHECKCAST = 192;
  private static final int INSTANCEOF = 193;
  private static final int WIDE = 196;
  private static final int MULTIANEWARRAY = 197;
  private static final int IFNULL = 198;
  private static final int IFNONNULL = 199;
  private static final int GOTO_W = 200;
  private static final int JSR_W = 201;

  private final ByteBuffer in;
  private final Pool pool;
  private final Hash hash = new Hash();
  private final List<Integer> targets = new ArrayList<>();

  private Code(ByteBuffer in, Pool pool) {
    this.in = in;
    this.pool = pool;
  }

  static long hash(ByteBuffer attribute, Pool pool) {
    return new Code(attribute, pool).run();
  }

  private long run() {
    in.getInt(); // the sizes of the stack and the locals
    int length = Objects.checkIndex(in.getInt(), in.remaining());
    int start = in.position();
    int[] numbers = new int[length + 1];
    for (int number = 1; in.position() < start + length; number++) {
      int offset = in.position() - start;
      numbers[offset] = number;
      instruction(offset);
    }
    for (int handlers = in.getChar(); handlers > 0; handlers--) {
      for (int i = 0; i < 3; i++) {
        targets.add((int) in.getChar());
      }
      constant();
    }
    for (int target : targets) {
      hash.add(numbers[target]);
    }
    return hash.value();
  }

  private void instruction(int offset) {
    int opcode = in.get() & 0xff;
    hash.add(opcode == LDC_W ? LDC : opcode);
    switch (opcode) {
      case BIPUSH, NEWARRAY, RET -> hash.add(in.get());
      case SIPUSH, IINC -> hash.add(in.getShort());
      case LDC -> hash.add(pool.constant(in.get() & 0xff));
      case LDC_W, LDC2_W, NEW, ANEWARRAY, CHECKCAST, INSTANCEOF -> constant();
      case INVOKEINTERFACE, INVOKEDYNAMIC -> constant().add(in.getShort());
      case MULTIANEWARRAY -> constant().add(in.get());
      case IFNULL, IFNONNULL -> targets.add(offset + in.getShort());
      case GOTO_W, JSR_W -> targets.add(offset + in.getInt());
      case TABLESWITCH, LOOKUPSWITCH -> cases(opcode, offset);
      case WIDE -> {
        int widened = in.get() & 0xff;
        hash.add(widened).add(widened == IINC ? in.getInt() : in.getShort());
      }
      default -> {
        if ((ILOAD <= opcode && opcode <= ALOAD) || (ISTORE <= opcode && opcode <= ASTORE)) {
          hash.add(in.get());
        } else if (IFEQ <= opcode && opcode <= JSR) {
          targets.add(offset + in.getShort());
        } else if (GETSTATIC <= opcode && opcode <= INVOKESTATIC) {
          constant();
        }
      }
    }
  }

  private void cases(int opcode, int offset) {
    in.position(in.position() + 3 - offset % 4);
    targets.add(offset + in.getInt());
    int first = in.getInt();
    int count = opcode == TABLESWITCH ? in.getInt() - first + 1 : first;
    for (int i = 0; i < count; i++) {
      hash.add(opcode == TABLESWITCH ? first + i : in.getInt());
      targets.add(offset + in.getInt());
    }
  }

  private Hash constant() {
    return hash.add(pool.constant(in.getChar()));
  }
}
