package dev.jptx.processor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/** Relocates packages as Maven's shade plugin does: in paths, in classes and in their strings. */
final class Shading extends Remapper {
  /** So many unused constants push all others out of the reach of {@code ldc}. */
  private static final int PADDING = 300;

  private final String[] moves;

  private Shading(String... moves) {
    super(Opcodes.ASM9);
    this.moves = moves;
  }

  /** Takes pairs of an old package and its new name, with slashes. */
  static Project relocate(Project project, Path folder, String... moves) throws IOException {
    Shading shading = new Shading(moves);
    Project shaded = new Project(folder);
    for (String name : project.outputs()) {
      byte[] bytes = Files.readAllBytes(project.classes().resolve(name));
      Path target = shaded.classes().resolve(shading.map(name));
      Files.createDirectories(target.getParent());
      Files.write(target, name.endsWith(".class") ? shading.rewrite(bytes) : bytes);
    }
    return shaded;
  }

  byte[] rewrite(byte[] bytes) {
    ClassWriter writer = new ClassWriter(0);
    for (int i = 0; i < PADDING; i++) {
      writer.newUTF8("padding " + i);
    }
    new ClassReader(bytes).accept(new ClassRemapper(writer, this), 0);
    return writer.toByteArray();
  }

  static Shading of(String... moves) {
    return new Shading(moves);
  }

  @Override
  public String map(String name) {
    return move(name, '/');
  }

  @Override
  public Object mapValue(Object value) {
    return value instanceof String text ? move(text, '.') : super.mapValue(value);
  }

  private String move(String name, char separator) {
    for (int i = 0; i < moves.length; i += 2) {
      if (name.startsWith(moves[i].replace('/', separator) + separator)) {
        return moves[i + 1].replace('/', separator) + name.substring(moves[i].length());
      }
    }
    return name;
  }
}
