package dev.jptx.ptx;

import dev.jptx.ir.Site;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The text of an entry's body, with the registers, local memory and source files that it names. */
final class Assembly {
  private static final int OPERAND_COLUMN = 22;

  private final Registers registers = new Registers();
  private final List<String> locals = new ArrayList<>();
  private final Map<String, Integer> files = new LinkedHashMap<>();
  private final StringBuilder code = new StringBuilder();
  private Site site = Site.UNKNOWN;
  private Site written = Site.UNKNOWN;

  Registers registers() {
    return registers;
  }

  /** Sets the Java line of what follows, if it is known. */
  void at(Site next) {
    site = next.line() > 0 && !next.file().isEmpty() ? next : site;
  }

  void label(String name) {
    code.append(name).append(":\n");
  }

  void comment(String text) {
    code.append("  // ").append(Syntax.text(text)).append('\n');
  }

  /** Each operand is a {@link Value}, or text. */
  void emit(String mnemonic, Object... operands) {
    if (site.line() != written.line() || !site.className().equals(written.className())) {
      String folder =
          site.className().substring(0, site.className().lastIndexOf('.') + 1).replace('.', '/');
      files.putIfAbsent(folder + site.file(), files.size() + 1);
      code.append("  .loc ")
          .append(files.get(folder + site.file()))
          .append(' ')
          .append(site.line())
          .append(" 0\n");
      written = site;
    }
    code.append("  ").append(mnemonic);
    for (int i = 0; i < operands.length; i++) {
      code.append(i > 0 ? ", " : " ".repeat(Math.max(1, OPERAND_COLUMN - mnemonic.length())));
      code.append(operands[i] instanceof Value value ? registers.of(value) : operands[i]);
    }
    code.append(";\n");
  }

  /** Emits an instruction whose result goes to a new register, and returns that. */
  String compute(Type type, String mnemonic, Object... sources) {
    Object[] operands = new Object[1 + sources.length];
    String result = registers.fresh(type);
    operands[0] = result;
    System.arraycopy(sources, 0, operands, 1, sources.length);
    emit(mnemonic, operands);
    return result;
  }

  /** For the places where PTX takes no literal. */
  String inRegister(Value value) {
    return value.isConstant()
        ? compute(value.type(), "mov." + Syntax.bits(value.type()), value)
        : registers.of(value);
  }

  String declareLocal(int bytes) {
    String name = "local_" + locals.size();
    locals.add(".local .align 16 .b8 " + name + "[" + bytes + "]");
    return name;
  }

  String body() {
    StringBuilder body = new StringBuilder();
    registers.declarations().forEach(line -> body.append("  ").append(line).append(";\n"));
    locals.forEach(line -> body.append("  ").append(line).append(";\n"));
    return body.append('\n').append(code).toString();
  }

  String fileDirectives() {
    StringBuilder text = new StringBuilder();
    files.forEach(
        (path, number) -> text.append(".file " + number + " \"" + Syntax.text(path) + "\"\n"));
    return text.toString();
  }
}
