package dev.jptx.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.V17;

import dev.jptx.frontend.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;

/** Provokes each problem of a kernel's body, and asserts its code, file, line and column. */
class ProblemTest {
  /** Members of a class; {@code KERNEL} stands for the start of a kernel. */
  private static final List<String> CASES =
      List.of(
          """
          record Tree(Tree left, Tree right) {}
          static Tree grow(int n) { return n < 1 ? null : new Tree(grow(n - 1), grow(n / 2)); }
          KERNEL a[0] = «RECURSION»grow(n) == null ? 0 : 1; }""",
          """
          static class Link { Link next; }
          static Link list;
          static int size(Link link) { return link == null ? 0 : 1 + size(link«OBJECT_ESCAPES».next); }
          KERNEL a[0] = size(list); }""",
          """
          record Link(Link next) {}
          static int f(int n, Link to) { return n < 1 ? 0 : 1 + «RECURSION»f(n - 1, new Link(to)); }
          KERNEL a[0] = f(n, null); }""",
          """
          static class Lazy { static final int N = Integer.getInteger("n"); }
          KERNEL
            try { a[0] = Lazy«CATCH».N; } catch (ExceptionInInitializerError e) { a[0] = 0; }
          }""",
          """
          static final int[] MADE = {0};
          static class Counted extends Error { Counted() { MADE[0]++; } }
          KERNEL try { throw «HOST_ONLY»new Counted(); } catch (Counted e) { a[0] = MADE[0]; } }""",
          """
          static class Notes { int count; }
          static class Noted extends Error { final Notes notes = new Notes(); Notes notes() { return notes; } }
          KERNEL try { throw new Noted(); } catch (Noted e) { e«HOST_ONLY».notes().count = n; if (n > 0) throw e; } }""",
          """
          static final java.util.Optional<int[]> CELLS = java.util.Optional.of(new int[1]);
          KERNEL a[0] = «UNSUPPORTED_DATA»CELLS.get()[0]; }""",
          "KERNEL try { a[0] = 1 / n; } catch (Exception e) { e«HOST_ONLY».printStackTrace(); } }",
          """
          static int f(int n) { int[] big = «LOCAL_MEMORY»new int[16384]; big[n] = n; return big[n / 2]; }
          KERNEL a[0] = f(n) + f(n + 1) + f(n + 2) + f(n + 3) + f(n + 4) + f(n + 5) + f(n + 6) + f(n + 7); }""",
          """
          static String sign(int n) { return n > 0 ? "+".toUpperCase().intern() : null; }
          KERNEL
            «STRING»if (sign(n) == null) a[0] = 1;
          }""",
          """
          static String name(int n) {
            if (n < 0) throw new IllegalArgumentException();
            return "a"«STRING».toUpperCase();
          }
          KERNEL String unused = name(n); }""",
          """
          static class Noisy extends RuntimeException { Noisy(int[] a) { a[0] = 5; } }
          KERNEL Noisy e = «HOST_ONLY»new Noisy(a); if (n == 7) throw e; }""",
          "KERNEL Object o = new Object(); «SYNCHRONIZED»synchronized (o) { a[0]++; } }",
          """
          static synchronized int f() { return 1; }
          KERNEL a[0] = «SYNCHRONIZED»f(); }""",
          """
          static int count;
          KERNEL
            a[0] = n;
            «HOST_STORE»count = n;
          }""",
          """
          static java.util.Random random;
          KERNEL for (int i = 0; ; i++) if (a[i] > «UNSUPPORTED_DATA»random.nextInt()) throw new Error(); }""",
          """
          static Thread cache;
          KERNEL if («UNSUPPORTED_DATA»cache == null) throw new Error(); throw new AssertionError(); }""",
          "KERNEL while (true) if (System«JDK_MEMBER».nanoTime() > n) throw new Error(); }",
          """
          static final int[][] TABLE = {{1}, {2}};
          KERNEL TABLE«HOST_STORE»[n] = a; }""",
          """
          static class Point { int x; }
          static final Point ORIGIN = new Point();
          KERNEL ORIGIN«HOST_STORE».x = n; }""",
          """
          static class Point { int x; }
          static final Point[] POINTS = new Point[2];
          KERNEL POINTS«HOST_STORE»[n] = null; }""",
          """
          static final Thread THREAD = new Thread();
          KERNEL a[0] = «UNSUPPORTED_DATA»THREAD.getPriority(); }""",
          """
          interface Shape { int area(); }
          static Shape shape;
          KERNEL a[0] = shape«UNKNOWN_CLASS».area(); }""",
          """
          KERNEL
            int[] last = a;
            for (int i = 0; i < n; i++) {
              int[] next = «STACK_TOO_SMALL»new int[3000];
              next[i] = last[a[i]] + 1;
              last = next;
            }
            a[0] = last[n];
          }""",
          """
          record Link(Link next) {}
          KERNEL
            Link head = null;
            «OBJECT_ESCAPES»for (int i = 0; i < n; i++) head = new Link(head);
            for (; head != null; head = head.next()) a[0]++;
          }""",
          """
          static final Integer A = 1000, B = 1000;
          KERNEL
            «IDENTITY»if (A == B) a[0] = 1;
          }""",
          "KERNEL a[0] = (\"n\" + n)«STRING».charAt(n); }",
          "KERNEL a[0] = «COLLECTION»new java.util.TreeMap<Integer, Integer>().size(); }",
          """
          KERNEL
            var kept = new java.util.ArrayList<int[]>();
            for (int v : a) kept«STORED_OBJECT».add(new int[] {v});
            a[0] = kept.size();
          }""",
          """
          static final java.util.concurrent.atomic.AtomicInteger HITS = new java.util.concurrent.atomic.AtomicInteger();
          KERNEL HITS«THREADS».incrementAndGet(); }""",
          "KERNEL a[0] = «INPUT_OUTPUT»new java.io.File(\"f\").exists() ? 1 : 0; }",
          "KERNEL a[0] = Test.class«REFLECTION».getMethods().length; }",
          "KERNEL a[0] = java.security.Security«CRYPTOGRAPHY».getProviders().length; }",
          "KERNEL a[0] = (int) (Math«RANDOM».random() * n); }",
          "KERNEL a[0] = «RANDOM»new java.util.Random().nextInt(); }",
          "KERNEL a[0] = java.math.BigInteger«BIG_NUMBER».valueOf(n).bitLength(); }",
          """
          static final class Dice extends java.util.Random {}
          static final Dice DICE = new Dice();
          KERNEL a[0] = DICE«UNSUPPORTED_DATA».nextInt(); }""",
          """
          static final class Counts extends java.util.TreeMap<Integer, Integer> {}
          static final Counts COUNTS = new Counts();
          KERNEL COUNTS«JDK_MEMBER».put(n, n); }""",
          """
          static final class Day extends java.util.Date {}
          static final Day FIRST = new Day(), SECOND = new Day();
          KERNEL a[0] = FIRST«JDK_MEMBER».equals(SECOND) ? 1 : 0; }""",
          """
          record Pair(Object left, Object right) {}
          KERNEL
            Object[] b = new Object[n];
            Object pair = new Pair(b[a[0]], b[a[1]]);
            b«STORED_OBJECT»[1] = pair;
          }""",
          "KERNEL new java.util.HashSet<Integer>()«COLLECTION».clone(); }",
          """
          static final java.util.List<Integer> SEEN = new java.util.ArrayList<>();
          KERNEL SEEN«HOST_COLLECTION».add(n); }""",
          """
          static final String[] NAMES = {"a", "b"};
          KERNEL
            «IDENTITY»if (NAMES[n] == "a") a[0] = 1;
          }""",
          """
          static String name = "a";
          KERNEL System.out«STRING».println(name); }""",
          "KERNEL Thread«THREADS».yield(); }",
          "KERNEL a[0] = java.util.Arrays.stream(a)«COLLECTION».parallel().sum(); }",
          "KERNEL a[0] = new java.util.HashSet<>(java.util.List.of(n))«COLLECTION».iterator().next(); }",
          "KERNEL a[0] = java.time.LocalDate«JDK_MEMBER».now().getYear(); }",
          "KERNEL a[0] = java.util.Optional.of(n).map(v -> (int) System«JDK_MEMBER».nanoTime()).get(); }",
          "KERNEL a[0] = (int) System«JDK_MEMBER».nanoTime(); }",
          "@Kernel static void k(IntArray a) { a.set(0, a«HOST_ONLY».toArray()[1]); }",
          """
          static native int f();
          KERNEL a[0] = «NATIVE_METHOD»f(); }""",
          """
          static class Plain { int x; }
          KERNEL System.out«UNPRINTABLE».println(new Plain()); }""",
          "KERNEL int[][] b = «ARRAY_LENGTH»new int[n][]; a[0] = b.length; }",
          "KERNEL int[][] b = new int[n][n]; b«ARRAY_LENGTH»[0] = a; a[0] = b[1][0]; }",
          "KERNEL int[] b = «ARRAY_TOO_LARGE»new int[1 << 20]; a[0] = b[n]; }",
          """
          %s
          @Kernel static void «TOO_LARGE»k(int[] a) { a[0] = f0(a[0]); }"""
              .formatted(chainOfCalls(600)),
          """
          @Kernel(block = 64) static void k(int[] a) {
            for (int i = threadIdxX(); i < 96; i += 64) «DIVERGENT_BARRIER»barrier();
            for (int i = threadIdxX(); i < 128; i += 32) «DIVERGENT_BARRIER»barrier();
            for (int i = threadIdxX() + 1; i < 128; i += 64) «DIVERGENT_BARRIER»barrier();
            for (int i = threadIdxX(); i < 256; i += a[i] * 64) «DIVERGENT_BARRIER»barrier();
            a[0] = 1;
          }""",
          "KERNEL if (threadIdxX() < n) «DIVERGENT_BARRIER»barrier(); a[0] = 1; }",
          """
          KERNEL
            int[] last = sharedInts(4);
            for (int i = 0; i < n; i++) {
              int[] next = «SHARED_PLACEMENT»sharedInts(4);
              next[0] = last[1];
              last = next;
            }
          }""",
          "KERNEL a[0] = «SHARED_LENGTH»sharedInts(n)[0]; }",
          "KERNEL a[0] = «SHARED_TOO_LARGE»sharedInts(12289)[0]; }",
          """
          record Named(String name) {}
          KERNEL a[0] = «SHARED_ELEMENT»sharedRecords(Named.class, 4).length; }""",
          """
          record Row(int[] cells) {}
          KERNEL a[0] = Block«EXCHANGED_RECORD».reduce(new Row(a), (x, y) -> x).cells()[0]; }""",
          """
          @Ptx("mov.b32 %0, %2;") static int f(int x) { return x; }
          KERNEL a[0] = «BAD_PTX»f(n); }""",
          """
          @Ptx(value = "pmevent 1;", lanes = Ptx.Lanes.WARPGROUP) static native void f();
          KERNEL «WARPGROUP_BLOCK»f(); }""",
          """
          @Kernel(block = 128)
          static void k(dev.jptx.hopper.TensorMap.Halves a, dev.jptx.hopper.TensorMap.Halves b, int n) {
            var staging = dev.jptx.hopper.SharedTile.halves(64, 64);
            var tile = dev.jptx.hopper.WarpGroup.zero(64).await();
            tile«TENSOR_MAP».store(n > 0 ? a : b, 0, 0, staging);
          }""",
          """
          @Kernel(block = 128) static void k(int[] a) {
            if (Gpu.threadIdxX() < 64) dev.jptx.hopper.WarpGroup«DIVERGENT_WARPGROUP».barrier();
            a[0] = 1;
          }""",
          """
          @Kernel(block = 128) static void k(dev.jptx.hopper.TensorMap.Halves a) {
            var tiles = dev.jptx.hopper.TilePipeline.of(2, 1).buffer(a, 8, 64);
            dev.jptx.hopper.TilePipeline.of(2, 1).next()«TILE_SHAPE».tile(tiles);
          }""",
          """
          @Kernel(block = 128) static void k() {
            var tile = dev.jptx.hopper.SharedTile.halves(64, 128);
            dev.jptx.hopper.WarpGroup«TILE_SHAPE».product(tile, tile);
          }""",
          "KERNEL a[0] = lib.Broken«UNREADABLE_CLASS».f(n); }",
          "KERNEL a[0] = lib.Foreign«UNSUPPORTED_BYTECODE».f(); }",
          """
          static int count;
          static native int f();
          KERNEL
            if (n > 0) «HOST_STORE»count = 1;
            else a[1] = «NATIVE_METHOD»f();
          }""");

  @TestFactory
  Stream<DynamicTest> isReportedAtItsConstruct(@TempDir Path folder) throws IOException {
    Path library = library(folder.resolve("lib"));
    return CASES.stream()
        .map(members -> members.replace("KERNEL", "@Kernel static void k(int[] a, int n) {"))
        .map(members -> Sources.IMPORTS + "class Test {\n" + members + "\n}\n")
        .map(
            source ->
                dynamicTest(
                    Sources.codes(source).toString(),
                    () -> {
                      Project project = new Project(Files.createTempDirectory(folder, "app"));
                      project.dependsOn(library).source("Test.java", source);
                      Sources.assertErrors(
                          project.build(new KernelProcessor()), "Test.java", source);
                    }));
  }

  @Test
  void everyProblemHasACase() {
    assertThat(CASES.stream().flatMap(members -> Sources.codes(members).stream()))
        .containsAll(
            Stream.of(Problem.values())
                .filter(problem -> problem != Problem.PTXAS) // InlinePtxErrorsTest has its tool.
                .map(Problem::name)
                .toList());
  }

  private static String chainOfCalls(int depth) {
    StringBuilder methods = new StringBuilder();
    for (int i = 0; i < depth; i++) {
      methods.append("static int f%d(int x) { return f%d(x); }".formatted(i, i + 1));
    }
    return methods + "static int f%d(int x) { return x; }".formatted(depth);
  }

  /** One class whose dependency is gone, and one that another language's compiler might write. */
  private static Path library(Path folder) throws IOException {
    Path classes =
        new Project(folder)
            .source("lib/Helper.java", BuildTest.helper("n"))
            .source(
                "lib/Broken.java",
                "package lib; public interface Broken { static int f(int n) { return Helper.f(n); } }")
            .buildCleanly()
            .classes();
    Files.delete(classes.resolve("lib/Helper.class"));

    ClassWriter foreign = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    foreign.visit(V17, ACC_PUBLIC, "lib/Foreign", null, "java/lang/Object", null);
    MethodVisitor f = foreign.visitMethod(ACC_PUBLIC | ACC_STATIC, "f", "()I", null, null);
    f.visitInvokeDynamicInsn(
        "f", "()I", new Handle(H_INVOKESTATIC, "lib/Linker", "link", "()V", false));
    f.visitInsn(IRETURN);
    f.visitMaxs(0, 0);
    Files.write(classes.resolve("lib/Foreign.class"), foreign.toByteArray());
    return classes;
  }
}
