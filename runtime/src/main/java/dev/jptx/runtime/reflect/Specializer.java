package dev.jptx.runtime.reflect;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Makes copies of a class of the runtime, each with a profile of its own. The JIT inlines a call,
 * and vectorizes the loop around it, only if the call has met no more than two classes. So code
 * that calls the users' lambdas is copied for each of them.
 *
 * <p>A copy is a hidden class. So the template has one constructor, no lambda and no inner class,
 * and is used through its supertypes.
 */
public final class Specializer extends ClassValue<Map<Object, MethodHandle>> {
  private static final MethodType FACTORY = MethodType.methodType(Object.class, Object[].class);
  private static final ClassValue<Specializer> BY_TEMPLATE =
      new ClassValue<>() {
        @Override
        protected Specializer computeValue(Class<?> template) {
          return new Specializer();
        }
      };

  private Specializer() {}

  /**
   * Calls the constructor of a copy.
   *
   * @param callee the class that the copy is for, with which it is unloaded
   * @param detail what else should be the same for all instances of one copy
   */
  public static Object create(
      Class<?> template, Class<?> callee, Object detail, @Nullable Object... arguments) {
    Map<Object, MethodHandle> copies = BY_TEMPLATE.get(template).get(callee);
    MethodHandle factory = copies.get(detail);
    if (factory == null) {
      factory = copies.computeIfAbsent(detail, any -> copy(template));
    }
    try {
      return (Object) factory.invokeExact(arguments);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }

  @Override
  protected Map<Object, MethodHandle> computeValue(Class<?> callee) {
    return new ConcurrentHashMap<>();
  }

  private static MethodHandle copy(Class<?> template) {
    String file = '/' + template.getName().replace('.', '/') + ".class";
    try (InputStream code = template.getResourceAsStream(file)) {
      MethodHandles.Lookup copy =
          MethodHandles.privateLookupIn(template, MethodHandles.lookup())
              .defineHiddenClass(Objects.requireNonNull(code).readAllBytes(), true);
      MethodHandle constructor =
          copy.unreflectConstructor(copy.lookupClass().getDeclaredConstructors()[0]);
      return constructor
          .asSpreader(Object[].class, constructor.type().parameterCount())
          .asType(FACTORY);
    } catch (IOException | ReflectiveOperationException e) {
      throw new LinkageError("jptx-runtime cannot read its own class", e);
    }
  }
}
