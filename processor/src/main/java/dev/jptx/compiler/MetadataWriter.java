package dev.jptx.compiler;

import dev.jptx.format.Keys;
import dev.jptx.format.TableContents;
import dev.jptx.frontend.Input;
import dev.jptx.frontend.KernelSpec;
import dev.jptx.frontend.Translation;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.Site;
import dev.jptx.ir.Special;
import dev.jptx.ir.Special.Axis;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.IdGuard;
import dev.jptx.ir.analysis.Usage;
import dev.jptx.ir.launch.EntryGeometry;
import dev.jptx.ir.launch.Expectation;
import dev.jptx.ir.launch.KernelEntry;
import dev.jptx.ptx.EmittedModule;
import dev.jptx.ptx.ParameterLayout;
import dev.jptx.ptx.Reports;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Writes what the runtime must know of a kernel, as {@code docs/formats.md} specifies. */
final class MetadataWriter {
  private final ParameterLayout layout;
  private final Usage written;
  private final StringBuilder text = new StringBuilder();
  private int arguments;
  private int statics;

  /** The usage is that of the code as written, which is what the JVM will see. */
  MetadataWriter(ParameterLayout layout, Usage written) {
    this.layout = layout;
    this.written = written;
  }

  /** All entries but the last, which has no preconditions. */
  void describeFastEntries(List<KernelEntry> entries, EmittedModule module) {
    for (int n = 0; n < entries.size() - 1; n++) {
      KernelEntry entry = entries.get(n);
      put(Keys.of(Keys.FAST_ENTRIES, n, Keys.ENTRY), module.entries().get(n));
      put(
          Keys.of(Keys.FAST_ENTRIES, n, Keys.TEST),
          LaunchSteps.write(entry.preconditions().requirements(), layout));
      put(
          Keys.of(Keys.FAST_ENTRIES, n, Keys.REASONS),
          LaunchSteps.reasons(entry.preconditions().withReasons()));
      EntryGeometry geometry = entry.geometry();
      if (geometry.idsX() > 1) {
        put(Keys.of(Keys.FAST_ENTRIES, n, Keys.IDS), geometry.idsX());
      }
      if (geometry.idsY() > 1) {
        put(Keys.of(Keys.FAST_ENTRIES, n, Keys.IDS_Y), geometry.idsY());
      }
      if (geometry.hasOwnBlock()) {
        put(Keys.of(Keys.FAST_ENTRIES, n, Keys.BLOCK), extents(geometry.block()));
      }
      boolean faults = ControlFlow.of(entry.kernel()).hasInstruction(value -> value.is(Op.CHECK));
      flag(Keys.of(Keys.FAST_ENTRIES, n, Keys.INFALLIBLE), !faults);
    }
    hidden(Keys.GROUPS_OFFSET, EntryGeometry.GROUPS);
    hidden(Keys.LAUNCHED_OFFSET, EntryGeometry.LAUNCHED.leaves().get(0));
    flag(Keys.SM80, module.ampereText().isPresent());
  }

  /** What decides how a CPU runs the kernel. */
  void describeJavaMethod(Translation translation, List<IdGuard> guards, KernelEntry general) {
    for (int n = 0; n < guards.size(); n++) {
      KernelParameter.Part bound = guards.get(n).bound();
      put(Keys.of(Keys.GUARDS, n, Keys.AXIS), guards.get(n).axis().index());
      put(
          Keys.of(Keys.GUARDS, n, Keys.OFFSET),
          layout.slots(bound.parameter()).get(bound.index()).offset());
    }
    boolean needsPtx =
        translation.hasUserPtx() || translation.hasNativePtx() || written.hasCollectives();
    flag(Keys.NEEDS_PTX, needsPtx);
    flag(Keys.ONLY_PTX, translation.hasNativePtx());
    flag(Keys.LOOP_FREE, !needsPtx && !ControlFlow.of(general.kernel()).hasLoops());
  }

  void describeKernel(KernelSpec spec, Set<Special> read, EmittedModule module) {
    put(Keys.CLASS, spec.owner().replace('/', '.'));
    put(Keys.METHOD, spec.name());
    put(Keys.DESCRIPTOR, spec.descriptor());
    put(Keys.ENTRY, module.entries().get(module.entries().size() - 1));
    put(Keys.TARGET, module.target().capability());
    if (module.target().gpus().last() < Integer.MAX_VALUE) {
      put(Keys.TARGET_LAST, module.target().gpus().last());
    }
    if (spec.resources().hasClusters()) {
      put(Keys.CLUSTER, spec.resources().cluster());
    }
    if (!module.target().feature().isEmpty()) {
      put(Keys.TARGET_FEATURE, module.target().feature());
    }
    flag(Keys.BARRIERS, written.has(Op.BARRIER) || written.has(Op.BARRIER_COUNT));
    flag(Keys.COMMUNICATES, written.communicates());
    flag(
        Keys.WHOLE_WARPS,
        written.inlinePtx().stream().anyMatch(inline -> inline.lanes().needsWholeWarps()));
    if (!spec.block().isEmpty()) {
      put(Keys.BLOCK, extents(spec.block()));
    }
    for (Axis axis : Axis.values()) {
      if (read.contains(new Special(Special.Kind.GLOBAL_SIZE, axis))) {
        put(Keys.limit(axis.index()), Integer.MAX_VALUE);
      } else if (read.contains(new Special(Special.Kind.GLOBAL_ID, axis))) {
        put(Keys.limit(axis.index()), Integer.MAX_VALUE + 1L);
      }
    }
    if (written.sharedBytes() > 0) {
      put(Keys.SHARED_BYTES, written.sharedBytes());
    }
    put(Keys.PARAMETER_BYTES, layout.size());
  }

  void describe(KernelSpec spec, Input input) {
    UnaryOperator<String> key;
    if (input.origin() instanceof Input.Static origin) {
      key = item(Keys.STATICS, statics++);
      put(key.apply(Keys.CLASS), origin.className());

    } else {
      key = item(Keys.ARGUMENTS, arguments++);
      int index = ((Input.Argument) input.origin()).index();
      put(key.apply(Keys.NAME), input.name());
      put(key.apply(Keys.PARAMETER), index);
      spec.parameters().get(index).bits().ifPresent(bits -> put(key.apply(Keys.BITS), bits));
    }
    input.source().ifPresent(source -> describe(key, source));
    if (!input.path().isEmpty()) {
      put(key.apply(Keys.PATH), String.join("/", input.path()));
    }
    List<ParameterLayout.Slot> slots = layout.slots(input.leaf());
    put(key.apply(Keys.OFFSET), slots.get(0).offset());
    put(key.apply(Keys.SIZE), slots.get(0).size());
    if (input.element().isPresent()) {
      put(key.apply(Keys.LENGTH_OFFSET), slots.get(1).offset());
      put(key.apply(Keys.LENGTH_SIZE), slots.get(1).size());
      put(key.apply(Keys.ELEMENT), input.element().get());
      flag(key.apply(Keys.READ), written.loaded().contains(input.leaf()));
      flag(key.apply(Keys.WRITTEN), written.stored().contains(input.leaf()));
    }
  }

  void describeExpectations(List<Expectation> expectations, List<Input> inputs) {
    List<KernelParameter> slots =
        inputs.stream()
            .filter(input -> input.origin() instanceof Input.Static)
            .map(Input::leaf)
            .toList();
    for (Expectation one : expectations) {
      if (slots.contains(one.parameter())) {
        UnaryOperator<String> key = item(Keys.STATICS, slots.indexOf(one.parameter()));
        flag(key.apply(Keys.FINAL), true);
        if (layout.has(one.flag())) {
          put(
              key.apply(Keys.EXPECTED),
              one.contents().orElseThrow().numbers().stream()
                  .map(String::valueOf)
                  .collect(Collectors.joining(TableContents.SEPARATOR)));
          hidden(key.apply(Keys.EXPECTED_OFFSET), one.flag());
        }
      }
    }
  }

  private void describe(UnaryOperator<String> key, Input.Source source) {
    put(key.apply(Keys.READING), source.reading().text());
    put(key.apply(Keys.TYPE), source.type());
    if (!source.classes().isEmpty()) {
      put(key.apply(Keys.CLASSES), String.join(",", source.classes()));
    }
    if (!source.methods().isEmpty()) {
      put(key.apply(Keys.METHODS), String.join(",", source.methods()));
    }
  }

  private static UnaryOperator<String> item(String list, int n) {
    return field -> Keys.of(list, n, field);
  }

  void describeTensorMaps(List<KernelParameter> parameters, List<Input> inputs) {
    int n = 0;
    for (KernelParameter parameter : parameters) {
      if (parameter.shape() instanceof KernelParameter.EncodedMap map) {
        List<String> slots =
            inputs.stream()
                .filter(input -> input.origin() instanceof Input.Argument)
                .map(input -> input.leaf().name())
                .toList();
        UnaryOperator<String> key = item(Keys.TENSOR_MAPS, n++);
        hidden(key.apply(Keys.OFFSET), parameter);
        put(key.apply(Keys.ARRAY), slots.indexOf(map.array()));
        put(key.apply(Keys.BOX_ROWS), map.boxRows());
      }
    }
  }

  void describeInitializers(List<Translation.Initializer> initializers) {
    for (int n = 0; n < initializers.size(); n++) {
      UnaryOperator<String> key = item(Keys.INITIALIZERS, n);
      put(key.apply(Keys.CLASS), initializers.get(n).className());
      initializers.get(n).failed().ifPresent(flag -> hidden(key.apply(Keys.OFFSET), flag));
    }
  }

  void describeReports(EmittedModule module) {
    hidden(Keys.STATUS_OFFSET, Reports.STATUS);
    hidden(Keys.OUTPUT_OFFSET, Reports.OUTPUT);
    hidden(Keys.TAG_OFFSET, Reports.TAG);
    for (int n = 0; n < module.faults().size(); n++) {
      Reports.Report fault = module.faults().get(n);
      put(Keys.of(Keys.FAULTS, n, Keys.RECIPE), fault.recipe().text());
      List<Site> frames = fault.site().frames();
      for (int k = 0; k < frames.size(); k++) {
        Site frame = frames.get(k);
        put(
            Keys.frame(n, k),
            String.join("/", frame.className(), frame.method(), frame.file(), "" + frame.line()));
      }
    }
    for (int n = 0; n < module.prints().size(); n++) {
      put(Keys.of(Keys.PRINTS, n, Keys.RECIPE), module.prints().get(n).recipe().text());
    }
  }

  private static String extents(List<Integer> block) {
    return Arrays.stream(Axis.values())
        .map(axis -> String.valueOf(axis.extentIn(block)))
        .collect(Collectors.joining(","));
  }

  private void hidden(String key, KernelParameter parameter) {
    if (layout.has(parameter)) {
      put(key, layout.slots(parameter).get(0).offset());
    }
  }

  private void flag(String key, boolean set) {
    if (set) {
      put(key, true);
    }
  }

  /** {@code Properties.store} would add the date and lose the order, so builds would differ. */
  private void put(String key, Object value) {
    text.append(key).append('=');
    String raw = value.toString();
    for (int i = 0; i < raw.length(); i++) {
      char c = raw.charAt(i);
      if (c < ' ' || c > '~') {
        text.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else if (c == '\\') {
        text.append("\\\\");
      } else {
        text.append(c);
      }
    }
    text.append('\n');
  }

  String text() {
    return text.toString();
  }
}
