package dev.jptx.conformance.random;

import dev.jptx.conformance.Javac;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Programs compiled by one run of javac with the real processor, and their class loader. */
final class Batch extends URLClassLoader {
  private final Path folder;
  private final Map<String, String> errors = new HashMap<>();

  Batch(List<Program> programs) throws IOException {
    this(Files.createTempDirectory("programs"));
    Map<String, String> sources = new LinkedHashMap<>();
    for (Program program : programs) {
      String name = nameOf(sources.size());
      sources.put(name, program.source(name));
    }
    for (Diagnostic<? extends JavaFileObject> error : Javac.compile(folder, sources)) {
      if (!error.getCode().equals("compiler.err.proc.messager")) {
        throw new IllegalStateException("the grammar gave bad Java: " + error);
      }
      errors.putIfAbsent(Javac.classOf(error), error.getMessage(Locale.ROOT));
    }
  }

  private Batch(Path folder) throws IOException {
    super(new URL[] {folder.toUri().toURL()}, Batch.class.getClassLoader());
    this.folder = folder;
  }

  static String nameOf(int index) {
    return "Program" + index;
  }

  Optional<String> errorIn(String name) {
    return Optional.ofNullable(errors.get(name));
  }

  /** The program's modules: one, or two if it has another for sm_80. */
  List<Path> ptxOf(String name) {
    return Stream.of(".run.ptx", ".run.sm80.ptx", ".run$range0.ptx", ".run$range0.sm80.ptx")
        .map(end -> folder.resolve(name + end))
        .filter(Files::exists)
        .toList();
  }

  /** Makes each backward jump count a trip, so that the reference can give up on a launch. */
  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    if (!name.matches("Program\\d+")) {
      return super.findClass(name);
    }
    ClassNode type = new ClassNode();
    try {
      new ClassReader(Files.readAllBytes(folder.resolve(name + ".class"))).accept(type, 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String counter = Type.getInternalName(Reference.class);
    for (MethodNode method : type.methods) {
      InsnList code = method.instructions;
      for (AbstractInsnNode one : code.toArray()) {
        if (one instanceof JumpInsnNode jump && code.indexOf(jump.label) < code.indexOf(jump)) {
          code.insertBefore(jump, new MethodInsnNode(Opcodes.INVOKESTATIC, counter, "trip", "()V"));
        }
      }
    }
    ClassWriter writer = new ClassWriter(0);
    type.accept(writer);
    byte[] bytes = writer.toByteArray();
    return defineClass(name, bytes, 0, bytes.length);
  }

  @Override
  public void close() throws IOException {
    super.close();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
