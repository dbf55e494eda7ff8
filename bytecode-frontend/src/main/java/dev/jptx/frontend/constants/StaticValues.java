package dev.jptx.frontend.constants;

import dev.jptx.format.Format;
import dev.jptx.format.Reading;
import dev.jptx.format.TableContents;
import dev.jptx.frontend.ClassSource;
import dev.jptx.frontend.Input;
import dev.jptx.frontend.classfile.Classes;
import dev.jptx.frontend.classfile.Field;
import dev.jptx.frontend.classfile.Jdk;
import dev.jptx.frontend.classfile.Library;
import dev.jptx.frontend.constants.ModelHeap.Instance;
import dev.jptx.frontend.state.ElementLayout;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.launch.Expectation;
import dev.jptx.ir.launch.Expectation.Contents;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** Says what launches are expected to find behind static final fields. */
public final class StaticValues {
  /** Of a table's elements and lengths together. */
  private static final int MOST_NUMBERS = 2 * ModelHeap.MOST_ELEMENTS;

  private final Classes classes;
  private final Map<String, List<InitializerModel>> models = new HashMap<>();

  /** It reads classes for itself, since a prediction that is outdated makes no kernel stale. */
  public StaticValues(ClassSource source) {
    classes = new Classes(source);
  }

  public List<Expectation> of(List<Input> inputs) {
    return inputs.stream().flatMap(input -> of(input).stream()).toList();
  }

  private Optional<Expectation> of(Input input) {
    if (!(input.origin() instanceof Input.Static origin)) {
      return Optional.empty();
    }
    String owner = origin.className().replace('.', '/');
    List<Field> fields =
        Jdk.owns(owner)
                || Library.owns(owner)
                || Format.isRuntimeClass(Format.RUNTIME_PACKAGE.replace('.', '/'), owner)
            ? List.of()
            : finalFields(owner, input.path());
    Input.Source source = input.source().orElseThrow();
    if (fields.isEmpty() || !fields.get(fields.size() - 1).descriptor().equals(source.type())) {
      return Optional.empty();
    }
    List<Optional<Expectation>> all =
        models.computeIfAbsent(owner, this::model).stream()
            .map(model -> expectation(input.leaf(), source, model.valueAt(fields), model.heap))
            .toList();
    return agreed(all)
        .or(() -> agreed(all.stream().map(one -> one.map(Expectation::withoutContents)).toList()));
  }

  private static Optional<Expectation> agreed(List<Optional<Expectation>> all) {
    return all.stream().allMatch(all.get(0)::equals) ? all.get(0) : Optional.empty();
  }

  /** JVMs differ in the last bit of {@code Math.sin}, so predict nothing that depends on it. */
  private List<InitializerModel> model(String owner) {
    InitializerModel exact = new InitializerModel(classes, owner, 0);
    return exact.jdk.hasApproximated()
        ? List.of(
            exact,
            new InitializerModel(classes, owner, -1),
            new InitializerModel(classes, owner, 1))
        : List.of(exact);
  }

  /** Empty unless each step is a final field that the user has declared. */
  private List<Field> finalFields(String owner, List<String> path) {
    List<Field> fields = new ArrayList<>();
    for (String step : path) {
      int dot = step.lastIndexOf('.');
      String declaring = dot < 0 ? owner : step.substring(0, dot).replace('.', '/');
      Optional<Field> field =
          (dot < 0) != fields.isEmpty() || Jdk.owns(declaring)
              ? Optional.empty()
              : classes.field(declaring, step.substring(dot + 1));
      if (field.isEmpty()
          || !field.get().isFinal()
          || (field.get().node().access & Opcodes.ACC_SYNTHETIC) != 0) {
        return List.of();
      }
      fields.add(field.get());
    }
    return fields;
  }

  private Optional<Expectation> expectation(
      KernelParameter leaf, Input.Source source, @Nullable Object value, ModelHeap heap) {
    if (value == null) {
      return Optional.empty();
    }
    if (source.reading() == Reading.CLASS && source.classes().isEmpty()) {
      return Optional.of(new Expectation(leaf, 1, Optional.empty()));
    }
    if (source.reading() != Reading.VALUE) {
      return Optional.empty();
    }
    if (value instanceof Number number) {
      return Optional.of(new Expectation(leaf, bitsOf(number), Optional.empty()));
    }
    return source.type().startsWith("[")
        ? Optional.of(
            new Expectation(leaf, ModelHeap.length(value), contents(source.type(), value, heap)))
        : Optional.empty();
  }

  private static long bitsOf(Number number) {
    return number instanceof Float single
        ? Float.floatToRawIntBits(single)
        : number instanceof Double wide ? Double.doubleToRawLongBits(wide) : number.longValue();
  }

  /** An array that its initializer leaves zero is there to be filled later. */
  private Optional<Contents> contents(String type, Object array, ModelHeap heap) {
    int depth = type.lastIndexOf('[');
    ElementLayout element = ElementLayout.flat(classes, type.substring(depth + 1)).orElse(null);
    if (element == null || !heap.isKnown(array) || ModelHeap.isBlank(array)) {
      return Optional.empty();
    }
    BiPredicate<Object[], ByteBuffer> packer =
        (records, bytes) ->
            IntStream.range(0, records.length)
                .allMatch(i -> pack(records[i], element, bytes, i * element.size()));
    return Optional.ofNullable(TableContents.of(array, depth, element, packer, MOST_NUMBERS))
        .map(numbers -> new Contents(depth, element.size(), numbers));
  }

  /** False if some of the value is unknown, or is an enum's constant. */
  private boolean pack(@Nullable Object value, ElementLayout layout, ByteBuffer bytes, int at) {
    if (layout instanceof ElementLayout.Struct struct && value instanceof Instance record) {
      List<Field> fields = classes.instanceFields(record.className());
      return IntStream.range(0, fields.size())
          .allMatch(
              i ->
                  pack(
                      record.fields().get(fields.get(i)),
                      struct.fields().get(i),
                      bytes,
                      at + struct.offsetOf(i)));
    }
    for (int i = 0; i < layout.size() && value instanceof Number number; i++) {
      bytes.put(at + i, (byte) (bitsOf(number) >> (Byte.SIZE * i)));
    }
    return value instanceof Number;
  }
}
