package dev.jptx.frontend.classfile;

import dev.jptx.frontend.ClassSource;
import java.util.Optional;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicVerifier;

/** Has the JVM verify classes. It links them and initializes none, so none of their code runs. */
final class Verification extends ClassLoader {
  private final ClassSource source;

  Verification(ClassSource source) {
    super(ClassLoader.getPlatformClassLoader());
    this.source = source;
  }

  /** Why the class is not valid, in one line. */
  Optional<String> objection(ClassNode type) {
    try {
      // Reflection links a class.
      Object unused = loadClass(Descriptors.binaryName(type.name)).getDeclaredConstructors();
      return Optional.empty();
    } catch (UnsupportedClassVersionError tooNewForThisJvm) {
      return basicObjection(type);
    } catch (ClassFormatError | VerifyError rejected) {
      return rejected.toString().lines().findFirst();
    } catch (LinkageError | ClassNotFoundException | Classes.Unreadable needsAMissingClass) {
      return basicObjection(type);
    }
  }

  /** ASM's check needs no other class, and so tells no reference type from another. */
  private static Optional<String> basicObjection(ClassNode type) {
    for (MethodNode method : type.methods) {
      try {
        new Analyzer<>(new BasicVerifier()).analyze(type.name, method);
      } catch (AnalyzerException | RuntimeException | AssertionError invalid) {
        return Optional.of(method.name + ": " + invalid.getMessage());
      }
    }
    return Optional.empty();
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    byte[] bytes =
        source.read(name.replace('.', '/')).orElseThrow(() -> new ClassNotFoundException(name));
    return defineClass(name, bytes, 0, bytes.length);
  }
}
