package dev.jptx.processor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.jptx.Device;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Builds the users' programs in {@code scenarios}, and runs each of their public methods that takes
 * a device, with fresh classes, on the simulator and on the JVM.
 */
class ScenarioTest {
  private static final List<String> PROGRAMS = List.of("Records", "Statics", "Printing");

  @TestFactory
  List<DynamicTest> scenarios(@TempDir Path folder) throws Exception {
    Project project = new Project(folder).dependsOn(Project.locationOf(Assertions.class));
    for (String program : PROGRAMS) {
      project.source("scenarios/" + program + ".java", text(program));
    }
    project.buildCleanly("-Xlint:-classfile");
    List<DynamicTest> tests = new ArrayList<>();
    try (URLClassLoader loader = project.load()) {
      for (String program : PROGRAMS) {
        for (Method method : loader.loadClass("scenarios." + program).getMethods()) {
          if (List.of(method.getParameterTypes()).equals(List.of(Device.class))) {
            String name = program + "." + method.getName();
            tests.add(
                dynamicTest(name + " simulated", () -> run(project, method, Device::simulator)));
            tests.add(dynamicTest(name + " on the JVM", () -> run(project, method, Device::jvm)));
          }
        }
      }
    }
    return tests;
  }

  private static void run(Project project, Method scenario, Supplier<Device> devices)
      throws Throwable {
    try (URLClassLoader loader = project.load();
        Device device = devices.get()) {
      loader
          .loadClass(scenario.getDeclaringClass().getName())
          .getMethod(scenario.getName(), Device.class)
          .invoke(null, device);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private static String text(String program) throws IOException {
    try (InputStream in =
        ScenarioTest.class.getResourceAsStream("scenarios/" + program + ".java")) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
