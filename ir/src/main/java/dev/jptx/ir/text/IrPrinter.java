package dev.jptx.ir.text;

import static java.util.stream.Collectors.joining;

import dev.jptx.ir.Aux;
import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Inline;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.RecipeText;
import dev.jptx.ir.Site;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.launch.KernelEntry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes a kernel as text. Values and blocks are numbered afresh, in the order written. */
public final class IrPrinter {
  private static final int COMMENT_COLUMN = 44;

  private final IrKernel kernel;
  private final ControlFlow flow;
  private final Map<Value, Integer> numbers = new HashMap<>();
  private final StringBuilder text = new StringBuilder();

  private IrPrinter(IrKernel kernel) {
    this.kernel = kernel;
    this.flow = ControlFlow.of(kernel);
  }

  public static String print(IrKernel kernel) {
    return print(new KernelEntry(kernel));
  }

  /** The kernel, with what the entry assumes about its launches. */
  public static String print(KernelEntry entry) {
    IrPrinter printer = new IrPrinter(entry.kernel());
    printer.header(entry.preconditions().formulas().block());
    printer.text.append(EntryText.write(entry));
    printer.flow.blocks().forEach(printer::block);
    return printer.text.toString();
  }

  private void header(List<Integer> block) {
    text.append("kernel ").append(kernel.name());
    text.append('(').append(declarations(kernel.parameters())).append(')');
    if (!block.isEmpty()) {
      text.append(block.stream().map(String::valueOf).collect(joining(" ", " block ", "")));
    }
    text.append('\n');
  }

  private static String declarations(List<KernelParameter> parameters) {
    return parameters.stream()
        .map(parameter -> parameter.name() + ": " + shape(parameter.shape()))
        .collect(joining(", "));
  }

  private static String shape(KernelParameter.Shape shape) {
    if (shape instanceof KernelParameter.Struct struct) {
      return "{ " + declarations(struct.fields()) + " }";
    }
    if (shape instanceof KernelParameter.Scalar scalar) {
      return scalar.cell().toString();
    }
    if (shape instanceof KernelParameter.EncodedMap map) {
      return "map " + map.array() + " " + map.boxRows();
    }
    return shape instanceof KernelParameter.Array array
        ? "array " + array.elementBytes() + " " + array.index()
        : "bits " + ((KernelParameter.Unsigned) shape).bits();
  }

  private void block(BasicBlock block) {
    List<String> parameters =
        block.parameters().stream().map(value -> name(value) + ": " + value.type()).toList();
    text.append(label(block)).append(inParentheses(parameters)).append(":\n");
    for (Value value : block.body()) {
      String result = value.type() == Type.VOID ? "" : name(value) + " = ";
      String operands = String.join(", ", names(value.operands()));
      line(result + value.op() + aux(value.aux()) + " " + operands, value.site());
    }
    if (block.exit() instanceof Exit.Jump jump) {
      line("jump " + label(jump.target()) + inParentheses(names(jump.arguments())), Site.UNKNOWN);
    } else if (block.exit() instanceof Exit.Branch branch) {
      String targets = label(branch.ifTrue()) + ", " + label(branch.ifFalse());
      line("branch " + name(branch.condition()) + ", " + targets, branch.site());
    } else {
      line("return", Site.UNKNOWN);
    }
  }

  private String aux(Aux aux) {
    if (aux instanceof Aux.None) {
      return "";
    }
    if (aux instanceof KernelParameter.Part part) {
      return " " + part.parameter().name() + " " + part.index();
    }
    if (aux instanceof Inline inline) {
      String results = inline.results().stream().map(type -> type + " ").collect(joining());
      return " %s { %s}%s %s %s %s %d %s"
          .formatted(
              Literals.quote(inline.text()),
              results,
              inline.tied() > 0 ? " tied " + inline.tied() : "",
              inline.access(),
              inline.lanes(),
              inline.target(),
              inline.version(),
              Literals.quote(inline.feature()));
    }
    if (aux instanceof Inline.Result result) {
      return " " + result.index() + " " + result.type();
    }
    if (aux instanceof Aux.Code code) {
      return " " + Literals.quote(code.text());
    }
    if (aux instanceof RecipeText recipe) {
      return " " + Literals.quote(recipe.text());
    }
    return " " + (aux instanceof Aux.Bytes bytes ? String.valueOf(bytes.count()) : aux.toString());
  }

  private void line(String code, Site site) {
    String trimmed = code.stripTrailing();
    text.append("  ").append(trimmed);
    if (site.line() > 0) {
      text.append(" ".repeat(Math.max(1, COMMENT_COLUMN - trimmed.length())));
      text.append("; ").append(Literals.escape(site.file())).append(':').append(site.line());
    }
    text.append('\n');
  }

  private static String inParentheses(List<String> items) {
    return items.isEmpty() ? "" : "(" + String.join(", ", items) + ")";
  }

  private String label(BasicBlock block) {
    return "b" + flow.position(block);
  }

  private List<String> names(List<Value> values) {
    return values.stream().map(this::name).toList();
  }

  private String name(Value value) {
    if (value.aux() instanceof Aux.Literal literal) {
      return Literals.write(literal);
    }
    numbers.putIfAbsent(value, numbers.size());
    return "v" + numbers.get(value);
  }
}
