package dev.jptx.ir.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class TextFormTest {
  @Test
  void everyFormParsesBack() {
    String text =
        """
        kernel all(a: array 4 i64, w: bits 96, m: { m.rows: s16, m.inner: { m.inner.x: f32 } }, z: f64) block 16 4
        b0:
          v0 = argument w 1
          v1 = argument m.inner.x 0
          v2 = special threadIdx.y
          v3 = stack 64
          v4 = element 4 v3, v2
          v5 = fma v1, -0.0f, f32#7fc00001
          store f32 v4, v5
          jump b1(-9223372036854775808L, 1.0E-300, true)
        b1(v6: i64, v7: f64, v8: bool):
          check "(join \\"a;\\\\ \\n\\" J)" v8, v6
          print "null"
          branch v8, b2, b3
        b2:
          jump b1(v0, f64#7ff0000000000000, false)
        b3:
          return
        """;
    assertThat(IrPrinter.print(IrParser.parse(text))).isEqualTo(text);
  }

  @Test
  void aBadLineIsNamed() {
    assertThatThrownBy(() -> IrParser.parse("kernel k()\nb0:\n  v1 = neg v7"))
        .hasMessage("cannot read 'v1 = neg v7': v7 is not defined above");
  }
}
