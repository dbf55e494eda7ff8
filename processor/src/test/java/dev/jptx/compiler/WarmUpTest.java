package dev.jptx.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.frontend.ClassSource;
import org.junit.jupiter.api.Test;

class WarmUpTest {
  @Test
  void theSampleGoesThroughTheWholeCompiler() {
    assertThat(WarmUp.run(ClassSource.own("dev/jptx/Gpu")))
        .isInstanceOf(Compilation.Compiled.class);
  }
}
