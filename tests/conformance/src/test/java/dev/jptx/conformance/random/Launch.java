package dev.jptx.conformance.random;

import static java.util.stream.Collectors.joining;

import dev.jptx.Dim3;
import dev.jptx.Grid;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * A grid and arguments, on no device yet. Each argument depends only on the seed and its own name,
 * so a failing launch stays the same while its program shrinks.
 */
record Launch(Dim3 blocks, Dim3 block, Map<Parameter, Object> arguments) {
  /** A program's launches are of these kinds, in this order. */
  enum Plan {
    /** What the wide entry hopes for. */
    TIDY,
    /** Any size, alignment and overlap. */
    ANY,
    /** Enough threads and trips for groups or staging, in any block and at any alignment. */
    LARGE;

    static Plan of(int number) {
      return number == 0 ? TIDY : number < 3 ? ANY : LARGE;
    }

    static int countFor(Family family) {
      return family.mayBeReshaped() ? 7 : 3;
    }
  }

  /** Part of a Java array, which stands for an allocation. Views of one array overlap. */
  record View(Object whole, String owner, int from, int length) {
    @Override
    public String toString() {
      return "%s[%s, +%s)".formatted(owner, from, length);
    }
  }

  /** Elements on either side of a view, which must stay as they are. */
  private static final int MARGIN = 32;

  private static final int LONGEST_WALK = 140;

  static Launch of(Program program, List<Parameter> parameters, int number) {
    return new Planner(program, number).plan(parameters);
  }

  Grid grid() {
    return Grid.blocks(blocks.x(), blocks.y(), blocks.z())
        .blockSize(block.x(), block.y(), block.z());
  }

  int threads() {
    return blocks.x() * blocks.y() * blocks.z() * block.x() * block.y() * block.z();
  }

  View view(Parameter array) {
    return (View) arguments.get(array);
  }

  Launch withLength(Parameter array, int length) {
    Map<Parameter, Object> changed = new LinkedHashMap<>(arguments);
    View view = view(array);
    changed.put(array, new View(view.whole, view.owner, view.from, length));
    return new Launch(blocks, block, changed);
  }

  @Override
  public String toString() {
    return arguments.entrySet().stream()
        .map(one -> one.getKey().name() + " = " + one.getValue())
        .collect(joining(", ", grid() + ": ", ""));
  }

  private static final class Planner {
    private final Program program;
    private final long seed;
    private final Map<String, Object> wholes = new LinkedHashMap<>();

    private final Plan plan;
    private final boolean tidy;
    private final int n;
    private final int rows;
    private final int layers;
    private final Dim3 block;
    private final Dim3 blocks;
    private final int room;
    private final boolean overlaps;

    Planner(Program program, int number) {
      this.program = program;
      seed = program.seed() * 1009 + number;
      plan = Plan.of(number);
      tidy = plan == Plan.TIDY;
      SplittableRandom random = randomFor("grid");
      Family family = program.family();
      block =
          plan == Plan.LARGE && !program.style().fixesBlock()
              ? family.blocks().get(random.nextInt(family.blocks().size()))
              : program.style().block();
      boolean large = plan != Plan.ANY;
      int size = !large && random.nextInt(12) == 0 ? random.nextInt(-1, 3) : size(random, large);
      n = large && random.nextBoolean() ? size & -16 : size;
      rows =
          switch (family) {
            case PLANE, STENCILS, VOLUME -> random.nextInt(large ? 16 : 1, 21);
            case PRODUCTS, BATCH_PRODUCTS -> random.nextInt(large ? 30 : 14, 36);
            case BATCH_WALKS -> random.nextInt(1, 3);
            default -> 1;
          };
      layers = family.scopes.contains("volume") ? random.nextInt(1, 3) : 1;
      int blocksX =
          switch (family) {
            case SOLO -> 1;
            case STRIDED, COOPERATIVE -> random.nextInt(1, 3);
            default -> Math.max(1, blocks(n, block.x()) + (int) pick(random, 0, 0, 0, 1, -1));
          };
      int spareY = rows > 1 ? (int) pick(random, 0, 0, 0, 1) : 0;
      blocks = new Dim3(blocksX, blocks(rows, block.y()) + spareY, blocks(layers, block.z()));
      int threads = Math.max(n, blocksX * block.x()) * (rows + 1) * layers;
      int wanted =
          switch (family) {
            case STREAM, IN_PLACE, FORKS, PLANE, STENCILS, VOLUME, STRIDED, RANGES ->
                threads + 1024;
            case RECORDS, SWEEPS, PRODUCTS, BATCH_PRODUCTS -> 2 * threads + 1024;
            case WALKS, BATCH_WALKS -> (LONGEST_WALK + 8) * (n * rows * layers + 72);
            case SOLO -> 1024;
            default -> Math.max(1024, 21 * threads + 64);
          };
      room = Math.min(wanted, Values.LONGEST_ARRAY - MARGIN);
      overlaps = (family == Family.SOLO || family == Family.IN_PLACE) && !large;
    }

    /** Groups that meet edges need long rows: 512 threads for floats, and 2048 for bytes. */
    private int size(SplittableRandom random, boolean large) {
      boolean longest = large && random.nextInt(6) == 0;
      return switch (program.family()) {
        case STREAM, IN_PLACE, RECORDS, FORKS ->
            longest ? random.nextInt(2048, 2200) : random.nextInt(large ? 512 : 1, 700);
        case SWEEPS -> random.nextInt(large ? 128 : 1, 400);
        case PLANE, STENCILS ->
            longest ? random.nextInt(512, 540) : random.nextInt(large ? 32 : 1, 70);
        case VOLUME -> random.nextInt(large ? 16 : 1, 40);
        case WALKS -> random.nextInt(large ? 33 : 1, 70);
        case BATCH_WALKS -> random.nextInt(large ? 16 : 1, 38);
        case PRODUCTS, BATCH_PRODUCTS -> random.nextInt(large ? 32 : 24, 42);
        case STRIDED -> random.nextInt(large ? 100 : 1, 700);
        case RANGES -> random.nextInt(1, large ? 6000 : 300);
        case SOLO -> random.nextInt(large ? 16 : 1, 90);
        default -> random.nextInt(large ? 16 : 1, 36);
      };
    }

    private static int blocks(int threads, int block) {
      return (threads + block - 1) / block;
    }

    Launch plan(List<Parameter> parameters) {
      Map<Parameter, Object> arguments = new LinkedHashMap<>();
      for (Parameter parameter : parameters) {
        SplittableRandom random = randomFor(parameter.name());
        arguments.put(
            parameter,
            switch (parameter.role()) {
              case "Size" -> sized(parameter, random);
              case "Arg" -> Values.one(parameter.type(), random);
              case "Host" -> new Host.Recipe(random.nextLong(), room, plan != Plan.ANY);
              default -> view(parameter, random);
            });
      }
      return new Launch(blocks, block, arguments);
    }

    private Number sized(Parameter parameter, SplittableRandom random) {
      boolean wide = parameter.type().equals("%id") && dialect() == Dialect.LONG_INDICES;
      long most = wide && random.nextBoolean() ? Long.MAX_VALUE : Integer.MAX_VALUE;
      long value =
          switch (parameter.name()) {
            case "n" -> n;
            case "rows" -> rows;
            case "layers" -> layers;
            case "pitch" -> tidy ? 16 : random.nextInt(8, 21);
            case "m" ->
                tidy ? pick(random, 4, 16, 20, 32) : random.nextInt(plan == Plan.ANY ? -2 : 1, 40);
            case "walk" ->
                tidy
                    ? pick(random, 64, 68, 128)
                    : random.nextInt(plan == Plan.ANY ? 56 : 64, LONGEST_WALK);
            case "step" ->
                plan != Plan.ANY || random.nextInt(3) > 0
                    ? random.nextInt(1, 5)
                    : pick(random, 0, -1, -1, -4, 1 << 26, 1 << 30, most, (1L << 32) + 1);
            default ->
                pick(
                    random,
                    0,
                    4,
                    -3,
                    most - 40,
                    most - 8,
                    -most - 1,
                    -most + 2,
                    1L << 32,
                    9 - (1L << 32));
          };
      return wide ? (Number) value : (Number) (int) value;
    }

    private View view(Parameter array, SplittableRandom random) {
      // Plain accesses would race with atomic ones, and with each thread's digest.
      boolean shares =
          overlaps
              && (array.role().matches("In|Other|Out|Spare") || program.family() == Family.SOLO)
              && random.nextInt(4) > 0;
      String owner = shares ? array.type() + "s" : array.name();
      Object whole = wholes.computeIfAbsent(owner, name -> fill(array, owner));
      if (shares && (dialect() == Dialect.JAVA_ARRAYS || program.family() != Family.SOLO)) {
        return new View(whole, owner, 0, room);
      }
      // The reference cannot misalign a Java array for an explicit 128-bit access.
      boolean aligned =
          tidy
              || (plan == Plan.LARGE && randomFor("alignment").nextInt(3) > 0)
              || (dialect() == Dialect.JAVA_ARRAYS && program.source("").contains("4.load("));
      int from = (int) (aligned ? pick(random, 0, 16) : pick(random, 0, 0, 16, 1, 2, 3, 4, 8));
      int length =
          plan != Plan.ANY
              ? room & -16
              : (int) pick(random, room, room, room, room - 1, (long) n * rows);
      return new View(whole, owner, from, Math.max(0, length));
    }

    private Object fill(Parameter array, String owner) {
      SplittableRandom random = randomFor(owner + " contents");
      if (!owner.equals("intPicks") && !(owner.equals("ints") && random.nextBoolean())) {
        return Values.array(array.type(), room + MARGIN, random);
      }
      int[] picks = random.ints(room + MARGIN, 0, Math.max(1, n)).toArray();
      if (!tidy && random.nextInt(3) == 0) {
        picks[random.nextInt(40)] = (int) pick(random, -1, room, Integer.MIN_VALUE, 1 << 30);
      }
      return picks;
    }

    private Dialect dialect() {
      return program.style().dialect();
    }

    private SplittableRandom randomFor(String name) {
      return new SplittableRandom(new SplittableRandom(seed).nextLong() ^ name.hashCode());
    }

    private static long pick(SplittableRandom random, long... choices) {
      return choices[random.nextInt(choices.length)];
    }
  }
}
