package dev.jptx.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Holds the rules of {@code docs/architecture.md}. */
class PackagesTest {
  private static final String API = "dev.jptx";
  private static final String SIMULATOR_API = "dev.jptx.simulator";
  private static final int MOST_FILES = 33;

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(file -> !file.contains("-tests.jar") && !file.contains("/shaded/"))
          .importPackages(API);

  @Test
  void packagesDependOneWayButForThePublicTypes() {
    slices()
        .matching("dev.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(
            resideInAnyPackage("dev.jptx.runtime..", "dev.jptx.spi"), resideInAPackage(API))
        .ignoreDependency(resideInAPackage("dev.jptx.simulator.*"), resideInAPackage(SIMULATOR_API))
        .check(PRODUCT);
  }

  @Test
  void theRuntimeUsesOnlyThePublicTypesThatItTakesOrThrows() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.jptx.runtime..", "dev.jptx.spi")
        .and()
        .resideOutsideOfPackages(
            "dev.jptx.runtime.intrinsic", "dev.jptx.runtime.collective", "dev.jptx.runtime.range..")
        .should()
        .dependOnClassesThat(
            inPackageBut(
                API,
                "DeviceArray",
                "DeviceException",
                "Dim3",
                "Gpu",
                "GpuInfo",
                "Grid",
                "Int128",
                "KernelException",
                "RecordArray"))
        .check(PRODUCT);
  }

  @Test
  void theIntrinsicsUseNoTypeOfTheHosts() {
    noClasses()
        .that()
        .resideInAPackage("dev.jptx.runtime.intrinsic")
        .should()
        .dependOnClassesThat()
        .haveNameMatching("dev\\.jptx\\.(Device|Gpu(Stream|Event)|Ptx(Module|Kernel)|Grid)")
        .check(PRODUCT);
  }

  @Test
  void theSimulatorUsesOnlyItsPublicValues() {
    noClasses()
        .that()
        .resideInAPackage("dev.jptx.simulator.*")
        .should()
        .dependOnClassesThat(
            inPackageBut(
                SIMULATOR_API,
                "Dim3",
                "Profile",
                "PtxException",
                "SimulationException",
                "TiledTensor"))
        .check(PRODUCT);
  }

  @Test
  void theCompilerKnowsOnlyTheRuntimesFormats() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.jptx.ir..", "dev.jptx.frontend..", "dev.jptx.ptx..", "dev.jptx.compiler..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(API, "dev.jptx.spi", "dev.jptx.runtime..", "dev.jptx.simulator..")
        .check(PRODUCT);
  }

  @Test
  void exportedPackagesHoldOnlyPublicTypes() {
    classes()
        .that()
        .resideInAnyPackage(API, "dev.jptx.hopper", "dev.jptx.spi", SIMULATOR_API)
        .and(describe("are files", PackagesTest::isFile))
        .should()
        .bePublic()
        .check(PRODUCT);
  }

  @Test
  void eachPackageIsSmallAndSaysItsJob() {
    Map<String, Long> sizes = filesBy(JavaClass::getPackageName);
    assertThat(sizes).containsKeys(API, SIMULATOR_API, "dev.jptx.ir", "dev.jptx.processor");
    sizes.forEach(
        (name, files) -> {
          assertThat(PRODUCT.contain(name + ".package-info")).as("%s's job", name).isTrue();
          if (!name.equals(API)) {
            assertThat(files).as("the files of %s", name).isLessThanOrEqualTo(MOST_FILES);
          }
        });
  }

  /** The three that remain are in both public APIs. */
  @Test
  void aNameMeansOneClass() {
    Map<String, Long> uses = filesBy(JavaClass::getSimpleName);
    uses.values().removeIf(count -> count == 1);
    assertThat(uses).containsOnlyKeys("Dim3", "Profile", "PtxModule");
  }

  private static Map<String, Long> filesBy(Function<JavaClass, String> key) {
    return PRODUCT.stream().filter(PackagesTest::isFile).collect(groupingBy(key, counting()));
  }

  private static boolean isFile(JavaClass type) {
    return !type.getName().matches(".*(\\$.*|package-info)");
  }

  private static DescribedPredicate<JavaClass> inPackageBut(String name, String... allowed) {
    return describe(
        "are in " + name + ", other than " + List.of(allowed),
        type ->
            type.getPackageName().equals(name)
                && !List.of(allowed)
                    .contains(type.getBaseComponentType().getName().replaceAll(".*\\.|\\$.*", "")));
  }
}
