package dev.jptx.frontend;

import dev.jptx.ir.Cell;
import dev.jptx.ir.Type;
import java.util.List;
import java.util.Optional;
import org.objectweb.asm.Opcodes;

/** Java's primitive types, in the order of the {@code newarray} instruction's codes. */
enum Primitive {
  BOOLEAN("Z", "Boolean", Cell.U8),
  CHAR("C", "Character", Cell.U16),
  FLOAT("F", "Float", Cell.F32),
  DOUBLE("D", "Double", Cell.F64),
  BYTE("B", "Byte", Cell.S8),
  SHORT("S", "Short", Cell.S16),
  INT("I", "Integer", Cell.S32),
  LONG("J", "Long", Cell.S64);

  private static final List<Primitive> ALL = List.of(values());

  private final String descriptor;
  private final String boxType;
  private final Cell cell;

  Primitive(String descriptor, String box, Cell cell) {
    this.descriptor = descriptor;
    this.boxType = "Ljava/lang/" + box + ";";
    this.cell = cell;
  }

  static Primitive of(String descriptor) {
    return ALL.get("ZCFDBSIJ".indexOf(descriptor));
  }

  static Primitive ofArrayCode(int code) {
    return ALL.get(code - Opcodes.T_BOOLEAN);
  }

  static Optional<Primitive> boxedBy(String type) {
    return ALL.stream().filter(primitive -> primitive.boxType.equals(type)).findFirst();
  }

  String descriptor() {
    return descriptor;
  }

  String boxType() {
    return boxType;
  }

  Cell cell() {
    return cell;
  }

  Type type() {
    return cell.type();
  }
}
