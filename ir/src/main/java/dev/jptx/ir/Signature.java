package dev.jptx.ir;

import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An operation's typing rule. */
@FunctionalInterface
interface Signature {
  Predicate<Type> INTEGER = Type::isInteger;
  Predicate<Type> FLOAT = Type::isFloat;
  Predicate<Type> NUMBER = INTEGER.or(FLOAT);
  Predicate<Type> LOGICAL = INTEGER.or(only(Type.BOOL));

  /** The result's type, or null if the operation does not take these. */
  @Nullable Type result(List<Type> operands, Aux aux);

  static Predicate<Type> only(Type type) {
    return type::equals;
  }

  /** Operands of one type from a family, and a result of that type. */
  static Signature takes(int count, Predicate<Type> family) {
    return (operands, aux) ->
        aux instanceof Aux.None
                && operands.size() == count
                && family.test(operands.get(0))
                && Collections.frequency(operands, operands.get(0)) == count
            ? operands.get(0)
            : null;
  }

  default Signature gives(Type result) {
    return (operands, aux) -> result(operands, aux) == null ? null : result;
  }

  /** As in Java and PTX, the count has 32 bits whatever is shifted. */
  static @Nullable Type shift(List<Type> operands, Aux aux) {
    return operands.size() == 2 && operands.get(0).isInteger() && operands.get(1) == Type.I32
        ? operands.get(0)
        : null;
  }

  static @Nullable Type select(List<Type> operands, Aux aux) {
    return operands.size() == 3
            && operands.get(0) == Type.BOOL
            && operands.get(1) == operands.get(2)
        ? operands.get(1)
        : null;
  }

  static @Nullable Type bitcast(List<Type> operands, Aux aux) {
    return switch (operands.size() == 1 ? operands.get(0) : Type.VOID) {
      case I32 -> Type.F32;
      case F32, SHARED -> Type.I32;
      case I64 -> Type.F64;
      case F64, GLOBAL, LOCAL -> Type.I64;
      default -> null;
    };
  }

  static @Nullable Type argument(List<Type> operands, Aux aux) {
    return operands.isEmpty() && aux instanceof KernelParameter.Part part ? part.type() : null;
  }

  static @Nullable Type special(List<Type> operands, Aux aux) {
    return operands.isEmpty() && aux instanceof Special special ? special.type() : null;
  }

  static Signature allocates(Type space) {
    return (operands, aux) -> operands.isEmpty() && aux instanceof Aux.Bytes ? space : null;
  }

  static Signature gets(Type result) {
    return (operands, aux) -> operands.isEmpty() ? result : null;
  }

  static @Nullable Type inline(List<Type> operands, Aux aux) {
    return aux instanceof Inline ? Type.TUPLE : null;
  }

  static @Nullable Type outlined(List<Type> operands, Aux aux) {
    return aux instanceof Aux.Code ? Type.TUPLE : null;
  }

  static @Nullable Type pick(List<Type> operands, Aux aux) {
    return operands.equals(List.of(Type.TUPLE)) && aux instanceof Inline.Result result
        ? result.type()
        : null;
  }

  static @Nullable Type element(List<Type> operands, Aux aux) {
    return aux instanceof Aux.Bytes && addresses(operands, 2) && operands.get(1).isInteger()
        ? operands.get(0)
        : null;
  }

  static @Nullable Type offset(List<Type> operands, Aux aux) {
    return addresses(operands, 2) && operands.get(1) == operands.get(0).asInteger()
        ? operands.get(0)
        : null;
  }

  static @Nullable Type load(List<Type> operands, Aux aux) {
    return aux instanceof Cell cell && addresses(operands, 1) ? cell.type() : null;
  }

  static @Nullable Type store(List<Type> operands, Aux aux) {
    return aux instanceof Cell cell && addresses(operands, 2) && operands.get(1) == cell.type()
        ? Type.VOID
        : null;
  }

  static @Nullable Type loadVector(List<Type> operands, Aux aux) {
    return aux instanceof Vector && addresses(operands, 1) ? Type.TUPLE : null;
  }

  static @Nullable Type storeVector(List<Type> operands, Aux aux) {
    return aux instanceof Vector vector
            && addresses(operands, 1 + vector.count())
            && Collections.frequency(operands, vector.word()) == vector.count()
        ? Type.VOID
        : null;
  }

  static @Nullable Type check(List<Type> operands, Aux aux) {
    return !operands.isEmpty() && operands.get(0) == Type.BOOL
        ? report(operands.subList(1, operands.size()), aux)
        : null;
  }

  static @Nullable Type report(List<Type> operands, Aux aux) {
    return aux instanceof RecipeText && operands.stream().allMatch(NUMBER) ? Type.VOID : null;
  }

  /** For constants and block parameters, which are no instructions. */
  static @Nullable Type none(List<Type> operands, Aux aux) {
    return null;
  }

  private static boolean addresses(List<Type> operands, int count) {
    return operands.size() == count && operands.get(0).isAddress();
  }
}
