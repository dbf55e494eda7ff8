package dev.jptx.processor;

/**
 * What can be wrong with a kernel's declaration, or with the build around it. A constant's name is
 * its stable code in javac's errors.
 */
enum ProcessorProblem {
  NOT_STATIC(
      "kernel %s is not static, and there is no object on the device to call it on",
      "make it static, and pass the fields that it needs as parameters"),
  NOT_VOID(
      "kernel %s returns a value, but a kernel runs once in each of many threads",
      "make it void, and store each thread's result in an array parameter"),
  PRIVATE_KERNEL("kernel %s is private, so its launcher cannot call it", "remove 'private'"),
  PRIVATE_CLASS(
      "kernel %s is inside the private class %s, so its launcher cannot call it",
      "remove 'private' from that class"),
  LOCAL_CLASS(
      "kernel %s is inside a local or anonymous class, so no launcher can call it",
      "move it to a top-level class or a member class"),
  GENERIC_KERNEL(
      "kernel %s has type parameters, but a kernel is compiled once, for fixed types",
      "write one kernel for each type; they may share a generic helper"),
  NATIVE_KERNEL("kernel %s is native, so it has no Java to compile", "give it a body in Java"),
  SYNCHRONIZED_KERNEL(
      "kernel %s is synchronized, and GPU threads have no monitors",
      "remove 'synchronized', and let each thread write its own elements"),
  KERNEL_NAME(
      "the launcher's equals(Grid) would launch this kernel where a caller means Object.equals",
      "rename the kernel"),
  NESTED_ARRAY_PARAMETER(
      "parameter %s has type %s, whose rows are separate objects, but device memory is one flat block",
      "pass one flat array and its width, and index it as [row * width + column]"),
  STRING_PARAMETER(
      "parameter %s has type %s, and kernels have no strings",
      "pass the characters: text.toCharArray() as a char[], or text.getBytes(UTF_8) as a byte[]"),
  BOXED_PARAMETER(
      "parameter %s has type %s, and boxes stay on the Java heap",
      "use the primitive type: int for Integer, float[] for Float[]"),
  COLLECTION_PARAMETER(
      "parameter %s has type %s, and collections stay on the Java heap",
      "copy the elements into a primitive array, and pass that"),
  PARAMETER_TYPE(
      "parameter %s has type %s, which cannot be passed to a kernel",
      "pass its parts as primitives, Int128, primitive arrays, or device arrays such as FloatArray"),
  TOO_MANY_PARAMETERS(
      "kernel %s has %d parameters, counting long and double twice, and the limit is %d",
      "pass values of one type together, in an array"),
  BITS_TYPE(
      "@Bits is for int, long and Int128 parameters, but %s has type %s",
      "remove @Bits, or change the parameter's type"),
  BITS_RANGE(
      "@Bits(%d) does not fit parameter %s, which holds 1 to %d bits",
      "choose a width in that range, or a wider type: int, long or Int128"),
  BLOCK_SHAPE(
      "block = %s is not one to three positive extents",
      "write block = 256, block = {16, 16} or block = {8, 8, 4}, or leave it to the launch"),
  BLOCK_SIZE(
      "block = %s is too large: a block has at most %d threads, and at most %d along z",
      "use smaller blocks; Grid.covering launches as many as the work needs"),
  LAUNCHER_METHOD_CLASH(
      "kernels %s and %s would have the same launcher method, which takes device arrays for both",
      "rename one of them"),
  LAUNCHER_CLASS_CLASH(
      "the launcher of %s would be %s, but that name is taken",
      "rename one of the two classes; if the other is a launcher from an earlier build, leave it"
          + " out of the sources"),
  NOT_JAVAC(
      "the kernels of %s get a launcher but no PTX, because this compiler is not javac",
      "build with javac; in an IDE, delegate the build to Maven or Gradle"),
  NO_CLASS_OUTPUT(
      "the class file of %s is not in javac's output folder", "name that folder: javac -d classes"),
  FILE_ERROR(
      "cannot read or write a file for %s: %s",
      "check that the build's folders are writable and that the disk has room"),
  INTERNAL_ERROR(
      "jptx failed on %s: %s",
      "this is a fault in jptx: please report it, with this message and the kernel's source");

  private final String message;
  private final String fix;

  ProcessorProblem(String message, String fix) {
    this.message = message;
    this.fix = fix;
  }

  /** The text of the javac error. */
  String describe(Object... details) {
    return Messages.format(this, message.formatted(details), fix);
  }
}
