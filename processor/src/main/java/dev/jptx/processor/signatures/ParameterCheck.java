package dev.jptx.processor.signatures;

import static dev.jptx.processor.errors.ProcessorProblem.BITS_COMPONENT;
import static dev.jptx.processor.errors.ProcessorProblem.BOXED_PARAMETER;
import static dev.jptx.processor.errors.ProcessorProblem.GENERIC_RECORD;
import static dev.jptx.processor.errors.ProcessorProblem.HIDDEN_TYPE;
import static dev.jptx.processor.errors.ProcessorProblem.PARAMETER_TYPE;
import static dev.jptx.processor.errors.ProcessorProblem.RECORD_ARRAY_TYPE;
import static dev.jptx.processor.errors.ProcessorProblem.RECORD_NOT_FLAT;
import static dev.jptx.processor.errors.ProcessorProblem.RECURSIVE_RECORD;
import static dev.jptx.processor.errors.ProcessorProblem.SPECIALIZE_TYPE;
import static dev.jptx.processor.errors.ProcessorProblem.STRING_PARAMETER;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeName;
import dev.jptx.format.FlatTypes;
import dev.jptx.processor.errors.ElementError;
import dev.jptx.processor.errors.ProcessorProblem;
import dev.jptx.processor.signatures.ParameterType.Records;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.RecordComponentElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.WildcardType;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/**
 * Decides whether a kernel can take one parameter's type. Errors stand at the parameter, since a
 * record may come from a jar, and name the component at fault, as in {@code m.size.rows}. What is
 * wrong with an object's field is an error only where the kernel reads it.
 */
final class ParameterCheck {
  private record Visit(TypeElement type, boolean stored) {}

  private final Elements elements;
  private final Types types;
  private final VariableElement parameter;
  private final List<ElementError> errors = new ArrayList<>();
  private final Set<TypeElement> enclosing = new HashSet<>();
  private final Set<Visit> visited = new HashSet<>();
  private final Optional<ParameterType> type;
  private boolean unresolved;

  ParameterCheck(Elements elements, Types types, VariableElement parameter) {
    this.elements = elements;
    this.types = types;
    this.parameter = parameter;
    this.type = check(parameter.getSimpleName().toString(), parameter.asType());
  }

  /** Empty if there are errors, or if a type is unresolved. */
  Optional<ParameterType> type() {
    return type.filter(found -> errors.isEmpty() && !unresolved);
  }

  List<ElementError> errors() {
    return errors;
  }

  /** Whether it mentions a class that another processor may yet generate. */
  boolean isUnresolved() {
    return unresolved;
  }

  private Optional<ParameterType> check(String name, TypeMirror mirror) {
    TypeMirror innermost = mirror;
    int dimensions = 0;
    for (; innermost.getKind() == TypeKind.ARRAY; dimensions++) {
      innermost = ((ArrayType) innermost).getComponentType();
    }
    if (awaits(innermost)) {
      return Optional.empty();
    }
    Optional<ParameterType> builtIn = ParameterType.of(mirror);
    if (builtIn.isPresent()) {
      return builtIn;
    }
    requireNameable(mirror);
    if (isRecordArray(mirror)) {
      return elementOf(name, mirror).map(element -> new Records(element, false));
    }
    if (is(ElementKind.RECORD, innermost)) {
      checkRecord(name + "[i]".repeat(dimensions), innermost, false);
      if (dimensions == 1 && new FlatMirrors().isFlat(innermost)) {
        return Optional.of(new Records(nameOf(innermost), true));
      }
    } else if (isOneOf(innermost, CharSequence.class)) {
      return refuse(STRING_PARAMETER, name, mirror);
    } else if (isBox(innermost)) {
      return refuse(BOXED_PARAMETER, name, mirror);
    } else if (innermost.getKind() == TypeKind.DECLARED && isOpaque(innermost)) {
      return refuse(PARAMETER_TYPE, name, mirror);
    }
    TypeMirror erased = types.erasure(mirror);
    return Optional.of(
        new ParameterType.Value(TypeName.get(mirror), TypeName.get(erased), descriptorOf(erased)));
  }

  private String descriptorOf(TypeMirror erased) {
    return switch (erased.getKind()) {
      case ARRAY -> "[" + descriptorOf(((ArrayType) erased).getComponentType());
      case DECLARED -> ParameterType.descriptorOf(nameOf(erased));
      default -> ParameterType.of(erased).orElseThrow().descriptor();
    };
  }

  private boolean isRecordArray(TypeMirror mirror) {
    return mirror.getKind() == TypeKind.DECLARED && nameOf(mirror).equals(Records.DEVICE_FORM);
  }

  private Optional<ClassName> elementOf(String name, TypeMirror recordArray) {
    List<? extends TypeMirror> arguments = ((DeclaredType) recordArray).getTypeArguments();
    if (arguments.stream().anyMatch(this::awaits)) {
      return Optional.empty();
    }
    if (arguments.size() != 1 || !is(ElementKind.RECORD, arguments.get(0))) {
      refuse(RECORD_ARRAY_TYPE, name, recordArray);
      return Optional.empty();
    }
    checkRecord(name + "[i]", arguments.get(0), true);
    return Optional.of(nameOf(arguments.get(0)));
  }

  /** A record that is {@code stored} in a device array must be flat. */
  private void checkRecord(String name, TypeMirror mirror, boolean stored) {
    TypeElement record = (TypeElement) types.asElement(mirror);
    if (stored && !record.getTypeParameters().isEmpty()) {
      refuse(GENERIC_RECORD, name, mirror);
    } else if (enclosing.add(record)) {
      if (visited.add(new Visit(record, stored))) {
        for (RecordComponentElement component : record.getRecordComponents()) {
          checkComponent(name + "." + component.getSimpleName(), component.asType(), stored);
        }
        refuseAnnotations(name, record);
      }
      enclosing.remove(record);
    } else if (stored) {
      refuse(RECURSIVE_RECORD, name, mirror);
    }
  }

  private void checkComponent(String name, TypeMirror mirror, boolean stored) {
    if (awaits(mirror)) {
      return;
    }
    if (is(ElementKind.RECORD, mirror)) {
      checkRecord(name, mirror, stored);
    } else if (stored && !new FlatMirrors().isFlat(mirror)) {
      refuse(RECORD_NOT_FLAT, name, mirror);
    } else if (isRecordArray(mirror)) {
      elementOf(name, mirror);
    }
  }

  /** Java moves these from a component to the constructor, where they would mean nothing. */
  private void refuseAnnotations(String name, TypeElement record) {
    for (ExecutableElement constructor :
        ElementFilter.constructorsIn(record.getEnclosedElements())) {
      for (VariableElement component : constructor.getParameters()) {
        if (AnnotationUse.on(component, RuntimeNames.BITS).isPresent()) {
          refuse(BITS_COMPONENT, name + "." + component.getSimpleName(), component.asType());
        }
        if (AnnotationUse.on(component, RuntimeNames.SPECIALIZE).isPresent()) {
          refuse(SPECIALIZE_TYPE, name + "." + component.getSimpleName(), component.asType());
        }
      }
    }
  }

  /** The launcher names a parameter's classes, from the kernel's package, but no component's. */
  private void requireNameable(TypeMirror mirror) {
    if (mirror.getKind() == TypeKind.ARRAY) {
      requireNameable(((ArrayType) mirror).getComponentType());
    } else if (mirror.getKind() == TypeKind.WILDCARD) {
      WildcardType wildcard = (WildcardType) mirror;
      Stream.of(wildcard.getExtendsBound(), wildcard.getSuperBound())
          .filter(Objects::nonNull)
          .forEach(this::requireNameable);
    } else if (!awaits(mirror) && mirror.getKind() == TypeKind.DECLARED) {
      ((DeclaredType) mirror).getTypeArguments().forEach(this::requireNameable);
      for (Element part = types.asElement(mirror);
          part instanceof TypeElement;
          part = part.getEnclosingElement()) {
        Set<Modifier> modifiers = part.getModifiers();
        boolean neighbour = elements.getPackageOf(part).equals(elements.getPackageOf(parameter));
        if (modifiers.contains(Modifier.PRIVATE)
            || !(neighbour || modifiers.contains(Modifier.PUBLIC))) {
          refuse(HIDDEN_TYPE, parameter.getSimpleName().toString(), part.asType());
        }
      }
    }
  }

  private ClassName nameOf(TypeMirror declared) {
    return ClassName.get((TypeElement) types.asElement(declared));
  }

  private boolean is(ElementKind kind, TypeMirror mirror) {
    return mirror.getKind() == TypeKind.DECLARED && types.asElement(mirror).getKind() == kind;
  }

  private boolean awaits(TypeMirror mirror) {
    unresolved |= mirror.getKind() == TypeKind.ERROR;
    return mirror.getKind() == TypeKind.ERROR;
  }

  private boolean isBox(TypeMirror mirror) {
    return mirror.getKind() == TypeKind.DECLARED && nameOf(mirror).isBoxedPrimitive();
  }

  /** Whether a kernel could do nothing with it: it has no known class, or is the JDK's. */
  private boolean isOpaque(TypeMirror mirror) {
    Element type = types.asElement(mirror);
    if (type.getKind() == ElementKind.ENUM) {
      return false;
    }
    String home = elements.getPackageOf(type).getQualifiedName().toString();
    if (home.startsWith("java.")) {
      return !isOneOf(mirror, Collection.class, Map.class);
    }
    return (type.getKind().isInterface() && !type.getModifiers().contains(Modifier.SEALED))
        || isRecordArray(mirror)
        || ParameterType.of(mirror).filter(ParameterType::isArray).isPresent()
        || (home.equals(RuntimeNames.PACKAGE)
            && type.getSimpleName().toString().matches("Device|DeviceArray|Grid|GpuStream"));
  }

  private boolean isOneOf(TypeMirror mirror, Class<?>... supertypes) {
    for (Class<?> supertype : supertypes) {
      TypeMirror wanted = elements.getTypeElement(supertype.getName()).asType();
      if (types.isSubtype(mirror, types.erasure(wanted))) {
        return true;
      }
    }
    return false;
  }

  private Optional<ParameterType> refuse(ProcessorProblem problem, String name, TypeMirror mirror) {
    errors.add(new ElementError(problem.describe(name, mirror), parameter, null, null));
    return Optional.empty();
  }

  /** A generic record is not flat, since its type arguments are not known at run time. */
  private final class FlatMirrors extends FlatTypes<TypeMirror> {
    @Override
    protected boolean isPrimitiveOrEnum(TypeMirror mirror) {
      return mirror.getKind().isPrimitive() || is(ElementKind.ENUM, mirror);
    }

    @Override
    protected boolean isRecord(TypeMirror mirror) {
      return is(ElementKind.RECORD, mirror)
          && ((TypeElement) types.asElement(mirror)).getTypeParameters().isEmpty();
    }

    /** An element's own type is one object, however a use of it is annotated. */
    @Override
    protected List<TypeMirror> componentsOf(TypeMirror record) {
      return ((TypeElement) types.asElement(record))
          .getRecordComponents().stream()
              .map(RecordComponentElement::asType)
              .map(part -> is(ElementKind.RECORD, part) ? types.asElement(part).asType() : part)
              .toList();
    }
  }
}
