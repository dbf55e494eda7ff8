package dev.jptx.ptx;

import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.ValueMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Virtual registers, numbered in the order of their first mention. ptxas allocates the real ones.
 */
final class VirtualRegisters {
  /** The registers of one prefix. */
  private static final class Bank {
    private final String type;
    private int count;

    Bank(String type) {
      this.type = type;
    }
  }

  /** The group is the prefix of a bank. */
  private static final Pattern LIKE_OURS = Pattern.compile("%(rd?|fd?|p|h)(?=[\\d<])");

  private final ValueMap<String> names = new ValueMap<>();
  private final Map<String, Bank> banks = new TreeMap<>();

  /** Renames the registers of inline PTX that would hide or overwrite these. */
  static String apartFromOurs(String inlinePtx) {
    return LIKE_OURS.matcher(inlinePtx).replaceAll("%inline_$1");
  }

  /** A literal, or the value's register. */
  String of(Value value) {
    String name = names.get(value);
    if (name == null) {
      name = value.isConstant() ? Syntax.literal(value) : fresh(value.type());
      names.put(value, name);
    }
    return name;
  }

  /** Gives a value a register that others have too. */
  void bind(Value value, String register) {
    names.put(value, register);
  }

  String fresh(Type type) {
    return fresh(Syntax.registerPrefix(type), Syntax.bits(type));
  }

  String freshHalf() {
    return fresh("%h", "b16");
  }

  private String fresh(String prefix, String type) {
    return prefix + banks.computeIfAbsent(prefix, unused -> new Bank(type)).count++;
  }

  List<String> declarations() {
    List<String> lines = new ArrayList<>();
    banks.forEach(
        (prefix, bank) -> lines.add(".reg ." + bank.type + " " + prefix + "<" + bank.count + ">"));
    return lines;
  }
}
