package dev.jptx.processor.errors;

/**
 * What can be wrong with a kernel's declaration, or with the build around it. A constant's name is
 * its stable code in javac's errors.
 */
public enum ProcessorProblem {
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
  COMPACT_SOURCE(
      "kernel %s is in a compact source file, whose class no launcher can name",
      "put the kernel in a file with a named class, or wrap this file's members in one"),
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
  STRING_PARAMETER(
      "parameter %s has type %s, and kernels have no strings",
      "pass the characters: text.toCharArray() as a char[], or text.getBytes(UTF_8) as a byte[]"),
  BOXED_PARAMETER(
      "parameter %s has type %s, and boxes stay on the Java heap",
      "use the primitive type: int for Integer, float[] for Float[]"),
  PARAMETER_TYPE(
      "parameter %s has type %s, which cannot be passed to a kernel",
      "declare it with a class of your own or a sealed interface, or pass the data that it holds; for a lambda, use device.range, or keep it in a static final field"),
  HIDDEN_TYPE(
      "parameter %s needs the class %s, which the launcher cannot name from the kernel's package",
      "remove 'private' from that class or, if it is in another package, make it public"),
  GENERIC_RECORD(
      "parameter %s has the generic type %s, but a record's layout must follow from its class",
      "declare a record without type parameters, with the components' actual types"),
  RECURSIVE_RECORD(
      "parameter %s has type %s, which contains itself, and so has no fixed size",
      "keep the nodes in an array of records, and link them by index"),
  RECORD_NOT_FLAT(
      "parameter %s has type %s, but a device array's records hold only primitives, enums and such records",
      "keep the data in an array of its own, and store an offset and a length in the record"),
  RECORD_ARRAY_TYPE(
      "parameter %s has type %s, which does not say exactly which record it holds",
      "name the record class, without a wildcard: RecordArray<Vec3>"),
  BITS_COMPONENT(
      "parameter %s has @Bits, which would be ignored on a record's component of type %s",
      "remove @Bits, or pass that value as a parameter of its own"),
  TOO_MANY_PARAMETERS(
      "kernel %s has %d parameters, counting long and double twice, and the limit is %d",
      "pass values of one type together, in an array"),
  BITS_TYPE(
      "@Bits is for int, long and Int128 parameters, but %s has type %s",
      "remove @Bits, or change the parameter's type"),
  BITS_RANGE(
      "@Bits(%d) does not fit parameter %s, which holds 1 to %d bits",
      "choose a width in that range, or a wider type: int, long or Int128"),
  SPECIALIZE_TYPE(
      "@Specialize is for a kernel's own int parameters, but it is on %s, of type %s",
      "remove @Specialize, or pass that value as an int parameter of its own"),
  SPECIALIZE_VALUES(
      "@Specialize on parameter %s needs at least one value, and none twice",
      "list each value once: @Specialize({64, 128})"),
  SPECIALIZE_RANGE(
      "@Specialize gives parameter %s the value %d, which its @Bits(%d) rules out",
      "remove that value, or widen @Bits"),
  TOO_MANY_VARIANTS(
      "the @Specialize values of kernel %s have more than %d combinations",
      "keep the values that matter most; the others still work, through the general entry"),
  BLOCK_SHAPE(
      "block = %s is not one to three positive extents",
      "write block = 256, block = {16, 16} or block = {8, 8, 4}, or leave it to the launch"),
  BLOCK_SIZE(
      "block = %s is too large: a block has at most %d threads, and at most %d along z",
      "use smaller blocks; Grid.covering launches as many as the work needs"),
  CLUSTER_SIZE(
      "cluster = %d is not from 1 to %d blocks", "write cluster = 2, or leave clusters out"),
  REGISTER_BUDGET(
      "registers = %d is not from %d to %d, which is what a thread of this block can have",
      "ask for a number in that range, or leave the choice to the assembler"),
  STACK_SIZE(
      "stackBytes = %d is out of range: a thread's stack has from 1 to %d bytes",
      "choose a size in that range, or pass scratch space as an array parameter"),
  LAUNCHER_METHOD_CLASH(
      "kernels %s and %s would have the same launcher method, which takes device arrays for both"
          + " and cannot tell one RecordArray from another",
      "rename one of them"),
  LAUNCHER_CLASS_CLASH(
      "the launcher of %s would be %s, but that name is taken",
      "rename one of the two classes; if the other is a launcher from an earlier build, leave it"
          + " out of the sources"),
  REPEATED_UPDATE(
      "kernel %s reads no thread id, so every thread reads and writes the same element in %s",
      "for a parallel loop, write device.range(0, n).forEach(i -> ...), or index by"
          + " Gpu.globalIdX(); if one thread is meant to run it, add @SuppressWarnings(\"jptx\")"),
  NOT_JAVAC(
      "the kernels of %s get a launcher but no PTX, because this compiler is not javac",
      "build with javac, or run 'java -jar jptx-cli.jar compile' on the classes after each build"),
  NOT_PROCESSED(
      "kernel %s gets no launcher and no PTX, because jptx's processor did not see it as it is now",
      "name its file on javac's command line, not only on the source path; if another processor"
          + " changes its declaration, write that change in the source"),
  RANGE_NOT_WHOLE(
      "the compiler cannot see the whole chain that leads to this %s",
      "write the chain in one method, from range(...) to its last call, and give each branch its"
          + " own; share code through the methods that its lambdas call"),
  RANGE_NOT_LAMBDA(
      "the argument of %s is not a lambda or a method reference that is written in this method",
      "write the lambda in the call; it may call any method, such as i -> weight(i)"),
  RANGE_NOT_FLAT(
      "%s needs records of one class with a fixed size, and %s is no such class",
      "give the record only primitives, enums and such records as components, and no type"
          + " parameters"),
  RANGE_RECORD_ARRAY(
      "the class file does not say what the captured RecordArray %s holds",
      "declare it as RecordArray<YourRecord> and compile with -g, as Maven and Gradle do; or make"
          + " it a parameter of the method"),
  RANGE_THREADS(
      "a range's lambda calls %s, but a range has indices, and no threads that it can name",
      "use the lambda's index, or write a @Kernel, whose threads can work together"),
  RANGE_NESTED(
      "the lambda of this %s has a range of its own, but a device cannot start one",
      "write the inner one as a for loop, or cover both with range2d"),
  RANGE_AMBIGUOUS(
      "the chain of this %s differs from another in its class only by packages or captured types",
      "write one of its method references as a lambda"),
  BAD_OPTION("-A%s is wrong: %s", "correct the option, or leave it out"),
  CLASS_TOO_NEW(
      "%s is compiled for Java %d, which is newer than the JDK that runs jptx",
      "run jptx on that JDK or a later one"),
  MISSING_TYPE(
      "a class that the declarations of %s need is missing or damaged",
      "name the program's other classes and libraries with --class-path"),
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
  public String describe(Object... details) {
    return Messages.format(this, message.formatted(details), fix);
  }
}
