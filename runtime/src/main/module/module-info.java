/** All that a program with kernels links against. */
module dev.jptx {
  requires com.sun.jna;
  requires transitive dev.jptx.simulator;
  requires static java.compiler;
  requires static jdk.compiler;
  requires static jdk.jfr;

  exports dev.jptx;
  exports dev.jptx.hopper;
  exports dev.jptx.spi;
  exports dev.jptx.runtime.collective to dev.jptx.algorithms;
  exports dev.jptx.runtime.cpu to dev.jptx.algorithms;
}
