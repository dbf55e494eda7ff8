package dev.jptx.processor.warmup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.compiler.Compilation;
import dev.jptx.frontend.ClassSource;
import org.junit.jupiter.api.Test;

class WarmUpTest {
  @Test
  void theSampleGoesThroughTheWholeCompiler() {
    assertThat(WarmUp.run(ClassSource.own("dev/jptx/Gpu")))
        .isInstanceOf(Compilation.Compiled.class);
  }
}
