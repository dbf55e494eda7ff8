package dev.jptx.frontend;

/** What a kernel's body may not do. A constant's name is its stable code in javac's errors. */
public enum Problem {
  RECURSION(
      "the recursive method %s %s other objects at each depth, and a GPU has no heap to keep them in",
      "keep the nodes of a tree or a list in an array, link them by index, and recurse on the index"),
  CATCH(
      "only the host knows whether this exception %s",
      "create the exception with new where it is thrown, or catch Throwable"),
  SYNCHRONIZED(
      "a GPU has no monitors",
      "remove synchronized: a kernel's objects belong to one thread, which needs no lock"),
  HOST_STORE(
      "this stores to %s, which stays on the host: a kernel only gets what it held at the launch",
      "store results in the elements of an array, or make a copy in the kernel and change that"),
  UNSUPPORTED_DATA(
      "%s has the type %s, which cannot be copied to the GPU",
      "take what the kernel needs out of it on the host, as primitives, arrays or your own objects"),
  UNKNOWN_CLASS(
      "the class of %s is not known until the program runs, so its methods cannot be inlined",
      "declare it with its class, or with a sealed type, or create the object inside the kernel"),
  OBJECT_ESCAPES(
      "%s, and a GPU has no heap to keep it in",
      "keep a fixed number of objects; store lasting data in arrays of primitives or records, and link nodes by index"),
  IDENTITY(
      "the identity of this %s is not kept on the GPU, where it is a plain value",
      "compare contents, with equals or field by field, or keep an int that says which one it is"),
  STRING(
      "%s needs a string's characters, which stay on the host",
      "use an enum, or build text in a char[]; a kernel can search and compare literals and the host's strings, and print literals and what it joins to them"),
  COLLECTION(
      "%s needs the heap, which a GPU does not have",
      "use a plain loop over an array; or an ArrayList, ArrayDeque, PriorityQueue, or a HashMap or HashSet that is not iterated"),
  HOST_COLLECTION(
      "%s needs the host's own collection, and a kernel has only a copy of its elements",
      "read it with get, contains, size or forEach; store results in an array, and keep sorted keys in one for Arrays.binarySearch"),
  INPUT_OUTPUT(
      "%s does input or output, which a GPU cannot",
      "do it on the host and pass the data in arrays; to debug, use System.out.println or Gpu.printf"),
  REFLECTION(
      "%s needs reflection or Unsafe, which a GPU does not have",
      "name the class, and call its constructor or method directly"),
  CRYPTOGRAPHY(
      "%s finds its algorithm among the JVM's providers, which a GPU does not have",
      "call a class that has the algorithm in plain Java, such as Bouncy Castle's SHA256Digest or AESEngine"),
  RANDOM(
      "%s draws random numbers in a way that a GPU cannot repeat",
      "pass a seed as a parameter, and use Philox, or new Random(seed) with another seed in each thread"),
  BIG_NUMBER(
      "%s needs numbers of any size, and a GPU has no heap to keep them in",
      "use long with Math.multiplyHigh, or Int128; keep decimals as a long count of their smallest unit"),
  THREADS(
      "%s works with the JVM's threads, which a GPU's threads are not",
      "share data through an array parameter, with Atomics, or within a block through a shared array"),
  JDK_MEMBER(
      "%s has no GPU version",
      "compute the value on the host and pass it as a parameter, or write the code in plain Java"),
  HOST_ONLY(
      "%s works only on the host",
      "call it before or after the launch; in a kernel, a device array has length, get, set and slice"),
  NATIVE_METHOD("%s is native, so it has no bytecode to compile", "write the method in Java"),
  UNPRINTABLE(
      "%s cannot be sent to the host to be printed",
      "print its fields; primitives, strings, enums, records and local arrays can be sent"),
  ARRAY_LENGTH(
      "an array of rows that are made one by one needs a constant length",
      "use a constant upper bound as the length, or new int[rows][columns]"),
  STORED_OBJECT(
      "an array or a collection whose size is not a constant holds copies, so it cannot hold %s",
      "store records and boxes that never change, hold no local array and are not compared with ==; or give the array a constant length"),
  ARRAY_TOO_LARGE(
      "a local array of %s elements is too large: the limit for this type is %s",
      "pass scratch space as an array parameter"),
  STACK_TOO_SMALL(
      "this array needs at least %s bytes of the thread's stack, which has %s",
      "raise stackBytes in @Kernel, or pass scratch space as an array parameter"),
  LOCAL_MEMORY(
      "local arrays and the stack take %s bytes for each thread, and a GPU allows %s",
      "make them smaller, make one array and pass it to each helper, or pass scratch space as an array parameter"),
  DIVERGENT_BARRIER(
      "some threads may skip this barrier: the branch at %s differs between threads",
      "move the barrier out of the branch and guard only the work, or let those threads return"),
  SHARED_PLACEMENT(
      "all threads of a block must make a shared array alike, and keep one at a time, but this one is made %s",
      "make it at the top of the kernel, and pass it to the code that needs it"),
  SHARED_LENGTH(
      "the length of a static shared array must be known at compile time",
      "use a constant, or a dynamicShared array with Grid.sharedBytes"),
  SHARED_TOO_LARGE(
      "static shared arrays take %s bytes, and a kernel may declare 49152",
      "make them smaller, or use dynamicShared arrays with Grid.sharedBytes, which can be larger"),
  SHARED_ELEMENT(
      "a shared array cannot hold %s",
      "give the class literal of a record that holds only primitives, enums and such records"),
  EXCHANGED_RECORD(
      "threads cannot exchange %s",
      "use one record class that holds only primitives, enums and such records"),
  WARPGROUP_BLOCK(
      "%s needs whole warpgroups, which have 128 threads",
      "fix the block at a multiple of 128 along x, as in @Kernel(block = 384)"),
  DIVERGENT_WARPGROUP(
      "some threads of a warpgroup may skip this call: the branch at %s differs between them",
      "give warpgroups their roles by WarpGroup.index(), and keep other branches off this call"),
  TILE_SHAPE("%s", "give tiles, sums and pipelines constant sizes that meet this rule"),
  TENSOR_MAP(
      "the launch encodes a tensor map for each copy, so %s",
      "pass each TensorMap as a parameter of the kernel, name one in each copy, and give tiles a constant size"),
  PTXAS("ptxas rejects this inline PTX: %s", "correct its text, or raise its target or version"),
  BAD_PTX(
      "%s cannot be compiled as inline PTX: %s",
      "see the Javadoc of @Ptx for the types and placeholders that it takes"),
  TOO_LARGE(
      "with all calls inlined, the kernel exceeds the limit of %s",
      "call large helpers from a loop instead of from many places, or split the kernel"),
  UNREADABLE_CLASS(
      "cannot read %s",
      "put the class, compiled for the version of its library that you call, on the compile class path"),
  UNSUPPORTED_BYTECODE(
      "%s is bytecode that jptx does not compile",
      "write this code in Java and compile it with javac");

  private final String message;
  private final String fix;

  Problem(String message, String fix) {
    this.message = message;
    this.fix = fix;
  }

  public String message() {
    return message;
  }

  public String fix() {
    return fix;
  }
}
