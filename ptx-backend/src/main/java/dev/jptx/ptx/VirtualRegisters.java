package dev.jptx.ptx;

import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Virtual registers, numbered in the order of their first mention. ptxas allocates the real ones.
 */
final class VirtualRegisters {
  private record Bank(String prefix, String type) {}

  private final Map<Value, String> names = new HashMap<>();
  private final Map<Bank, Integer> counts = new TreeMap<>((a, b) -> a.prefix.compareTo(b.prefix));

  /** A literal, or the value's register. */
  String of(Value value) {
    return value.isConstant()
        ? Syntax.literal(value)
        : names.computeIfAbsent(value, unused -> fresh(value.type()));
  }

  /** Gives a value a register that others have too. */
  void bind(Value value, String register) {
    names.put(value, register);
  }

  String fresh(Type type) {
    return fresh(new Bank(Syntax.registerPrefix(type), Syntax.bits(type)));
  }

  String freshHalf() {
    return fresh(new Bank("%h", "b16"));
  }

  private String fresh(Bank bank) {
    return bank.prefix + (counts.merge(bank, 1, Integer::sum) - 1);
  }

  List<String> declarations() {
    return counts.entrySet().stream()
        .map(
            bank ->
                ".reg ."
                    + bank.getKey().type
                    + " "
                    + bank.getKey().prefix
                    + "<"
                    + bank.getValue()
                    + ">")
        .toList();
  }
}
