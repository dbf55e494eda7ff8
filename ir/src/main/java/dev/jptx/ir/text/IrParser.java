package dev.jptx.ir.text;

import dev.jptx.ir.Aux;
import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Cell;
import dev.jptx.ir.Exit;
import dev.jptx.ir.GpuTarget;
import dev.jptx.ir.Inline;
import dev.jptx.ir.InvalidIrException;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.RecipeText;
import dev.jptx.ir.Site;
import dev.jptx.ir.Special;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.Vector;
import dev.jptx.ir.launch.KernelEntry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what {@link IrPrinter} writes. Comments are dropped, and nothing is folded. */
public final class IrParser {
  /** A string, a comment, or a word. Commas and parentheses only separate. */
  private static final Pattern TOKEN = Pattern.compile("\"(?:[^\"\\\\]|\\\\.)*+\"|;.*|[^\\s,();]+");

  private final IrKernel kernel;
  private final EntryText assumptions;
  private final Map<String, Value> values = new HashMap<>();
  private final List<BasicBlock> blocks = new ArrayList<>();
  private BasicBlock block;

  private IrParser(IrKernel kernel) {
    this.kernel = kernel;
    this.assumptions = new EntryText(new KernelEntry(kernel));
    this.block = kernel.entry();
    blocks.add(block);
  }

  /** Throws {@link InvalidIrException}, naming the line, if the text is not IR. */
  public static IrKernel parse(String text) {
    return parseEntry(text).kernel();
  }

  /** As {@link #parse}, with what the text assumes about launches. */
  public static KernelEntry parseEntry(String text) {
    IrParser parser = null;
    for (String line : text.lines().toList()) {
      Deque<String> tokens = tokens(line);
      try {
        if (!tokens.isEmpty() && parser == null) {
          parser = new IrParser(header(tokens));
        } else if (!tokens.isEmpty() && parser != null) {
          parser.statement(tokens);
        }
      } catch (RuntimeException e) {
        throw new InvalidIrException("cannot read '" + line.strip() + "'", e);
      }
    }
    if (parser == null) {
      throw new InvalidIrException("the text holds no kernel");
    }
    return parser.assumptions.entry();
  }

  private static Deque<String> tokens(String line) {
    Deque<String> tokens = new ArrayDeque<>();
    for (Matcher token = TOKEN.matcher(line); token.find() && !token.group().startsWith(";"); ) {
      tokens.add(token.group());
    }
    return tokens;
  }

  private static IrKernel header(Deque<String> tokens) {
    if (!take(tokens, "kernel")) {
      throw new InvalidIrException("expected 'kernel'");
    }
    String name = tokens.pop();
    List<KernelParameter> parameters = declarations(tokens);
    List<Integer> block =
        take(tokens, "block") ? tokens.stream().map(Integer::valueOf).toList() : List.of();
    IrKernel kernel = new IrKernel(name, block);
    kernel.parameters().addAll(parameters);
    return kernel;
  }

  private static List<KernelParameter> declarations(Deque<String> tokens) {
    List<KernelParameter> parameters = new ArrayList<>();
    while (!tokens.isEmpty() && !take(tokens, "}") && tokens.element().endsWith(":")) {
      parameters.add(new KernelParameter(withoutColon(tokens.pop()), shape(tokens)));
    }
    return parameters;
  }

  private static KernelParameter.Shape shape(Deque<String> tokens) {
    if (take(tokens, "{")) {
      return new KernelParameter.Struct(declarations(tokens));
    }
    if (take(tokens, "array")) {
      return new KernelParameter.Array(
          Integer.parseInt(tokens.pop()), named(Type.values(), tokens.pop()));
    }
    if (take(tokens, "map")) {
      return new KernelParameter.EncodedMap(tokens.pop(), Integer.parseInt(tokens.pop()));
    }
    return take(tokens, "bits")
        ? new KernelParameter.Unsigned(Integer.parseInt(tokens.pop()))
        : new KernelParameter.Scalar(named(Cell.values(), tokens.pop()));
  }

  private void statement(Deque<String> tokens) {
    String first = tokens.pop();
    if (assumptions.read(first, tokens)) {
      return;
    }
    if (first.equals("return")) {
      block.exitBy(Exit.RETURN);
    } else if (first.equals("jump")) {
      block.exitBy(new Exit.Jump(block(tokens.pop()), operands(tokens)));
    } else if (first.equals("branch")) {
      Value condition = operand(tokens.pop());
      block.exitBy(
          new Exit.Branch(condition, block(tokens.pop()), block(tokens.pop()), Site.UNKNOWN));
    } else if (first.endsWith(":") || tokens.removeLastOccurrence(":")) {
      block = block(withoutColon(first));
      while (!tokens.isEmpty()) {
        String name = withoutColon(tokens.pop());
        values.put(name, kernel.addParameter(block, named(Type.values(), tokens.pop())));
      }
    } else if (take(tokens, "=")) {
      values.put(first, instruction(tokens.pop(), tokens));
    } else {
      instruction(first, tokens);
    }
  }

  private Value instruction(String name, Deque<String> tokens) {
    Op op = named(Op.values(), name);
    Value value = kernel.newInstruction(op, aux(op, tokens), operands(tokens), Site.UNKNOWN);
    block.body().add(value);
    return value;
  }

  private Aux aux(Op op, Deque<String> tokens) {
    return switch (op) {
      case ARGUMENT -> parameter(kernel, tokens.pop()).parts().get(Integer.parseInt(tokens.pop()));
      case SPECIAL -> special(tokens.pop());
      case PURE_PTX, READING_PTX, PTX -> inline(tokens);
      case RESULT ->
          new Inline.Result(Integer.parseInt(tokens.pop()), named(Type.values(), tokens.pop()));
      case STACK, SHARED, SCRATCH, LOAD_STAGES, ELEMENT ->
          new Aux.Bytes(Integer.parseInt(tokens.pop()));
      case LOAD_VECTOR, STORE_VECTOR -> {
        int count = Integer.parseInt(tokens.pop());
        yield new Vector(named(Type.values(), tokens.pop()), count);
      }
      case LOAD, STORE -> named(Cell.values(), tokens.pop());
      case OUTLINED -> new Aux.Code(Literals.unquote(tokens.pop()));
      case CHECK, PRINT -> new RecipeText(Literals.unquote(tokens.pop()));
      default -> Aux.NONE;
    };
  }

  static Special special(String token) {
    String[] words = token.split("\\.", 2);
    return new Special(
        named(Special.Kind.values(), words[0]), named(Special.Axis.values(), words[1]));
  }

  private static Inline inline(Deque<String> tokens) {
    String text = Literals.unquote(tokens.pop());
    List<Type> results = new ArrayList<>();
    take(tokens, "{");
    while (!take(tokens, "}")) {
      results.add(named(Type.values(), tokens.pop()));
    }
    return new Inline(
        text,
        results,
        take(tokens, "tied") ? Integer.parseInt(tokens.pop()) : 0,
        named(Inline.Access.values(), tokens.pop()),
        named(Inline.Lanes.values(), tokens.pop()),
        GpuTarget.parse(tokens.pop()).orElseThrow(),
        Integer.parseInt(tokens.pop()),
        Literals.unquote(tokens.pop()));
  }

  static KernelParameter parameter(IrKernel kernel, String name) {
    return kernel.parameters().stream()
        .flatMap(parameter -> parameter.leaves().stream())
        .filter(parameter -> parameter.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new InvalidIrException("no parameter " + name));
  }

  private List<Value> operands(Deque<String> tokens) {
    return tokens.stream().map(this::operand).toList();
  }

  private Value operand(String token) {
    if (!token.startsWith("v")) {
      Aux.Literal literal = Literals.read(token);
      return kernel.constant(literal.type(), literal.bits());
    }
    Value value = values.get(token);
    if (value == null) {
      throw new InvalidIrException(token + " is not defined above");
    }
    return value;
  }

  /** Blocks are made in the order of their numbers, which decides how they are laid out. */
  private BasicBlock block(String label) {
    int number = Integer.parseInt(label.substring(1));
    while (blocks.size() <= number) {
      blocks.add(kernel.newBlock());
    }
    return blocks.get(number);
  }

  private static boolean take(Deque<String> tokens, String expected) {
    return expected.equals(tokens.peek()) && tokens.remove(expected);
  }

  private static String withoutColon(String token) {
    return token.endsWith(":") ? token.substring(0, token.length() - 1) : token;
  }

  static <T> T named(T[] choices, String name) {
    return Arrays.stream(choices)
        .filter(choice -> String.valueOf(choice).equals(name))
        .findFirst()
        .orElseThrow(() -> new InvalidIrException("unknown word " + name));
  }
}
