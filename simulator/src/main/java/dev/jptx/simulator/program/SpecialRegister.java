package dev.jptx.simulator.program;

import dev.jptx.simulator.steps.Lanes;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The special registers that keep their value while a thread runs. */
public enum SpecialRegister {
  TID_X,
  TID_Y,
  TID_Z,
  NTID_X,
  NTID_Y,
  NTID_Z,
  CTAID_X,
  CTAID_Y,
  CTAID_Z,
  NCTAID_X,
  NCTAID_Y,
  NCTAID_Z,
  CLUSTERID_X,
  CLUSTERID_Y,
  CLUSTERID_Z,
  NCLUSTERID_X,
  NCLUSTERID_Y,
  NCLUSTERID_Z,
  CLUSTER_CTAID_X,
  CLUSTER_CTAID_Y,
  CLUSTER_CTAID_Z,
  CLUSTER_NCTAID_X,
  CLUSTER_NCTAID_Y,
  CLUSTER_NCTAID_Z,
  CLUSTER_CTARANK,
  CLUSTER_NCTARANK,
  LANEID,
  WARPID,
  NWARPID,
  SMID,
  NSMID,
  LANEMASK_EQ,
  LANEMASK_LT,
  LANEMASK_LE,
  LANEMASK_GT,
  LANEMASK_GE,
  DYNAMIC_SMEM_SIZE;

  /** The register written as {@code %tid.x} or the like. */
  public static @Nullable SpecialRegister named(String name) {
    for (SpecialRegister special : values()) {
      String text = special.name().toLowerCase(Locale.ROOT);
      int last = text.length() - 2;
      if (text.charAt(last) == '_') text = text.substring(0, last) + "." + text.charAt(last + 1);
      if (name.equals("%" + text)) return special;
    }
    return null;
  }

  public boolean variesByBlock() {
    return switch (this) {
      case CTAID_X, CTAID_Y, CTAID_Z, CLUSTERID_X, CLUSTERID_Y, CLUSTERID_Z -> true;
      case CLUSTER_CTAID_X, CLUSTER_CTAID_Y, CLUSTER_CTAID_Z, CLUSTER_CTARANK -> true;
      default -> false;
    };
  }

  /** The value for the {@code thread}th thread of the {@code block}th block. */
  public long value(GridShape shape, long block, int thread) {
    int lane = thread % Lanes.WARP;
    int value =
        switch (this) {
          case TID_X -> shape.threadAt(thread).x();
          case TID_Y -> shape.threadAt(thread).y();
          case TID_Z -> shape.threadAt(thread).z();
          case NTID_X -> shape.block().x();
          case NTID_Y -> shape.block().y();
          case NTID_Z -> shape.block().z();
          case CTAID_X -> shape.blockAt(block).x();
          case CTAID_Y -> shape.blockAt(block).y();
          case CTAID_Z -> shape.blockAt(block).z();
          case NCTAID_X -> shape.grid().x();
          case NCTAID_Y -> shape.grid().y();
          case NCTAID_Z -> shape.grid().z();
          case CLUSTERID_X -> shape.clusterOf(block).x();
          case CLUSTERID_Y -> shape.clusterOf(block).y();
          case CLUSTERID_Z -> shape.clusterOf(block).z();
          case NCLUSTERID_X -> shape.clusters().x();
          case NCLUSTERID_Y -> shape.clusters().y();
          case NCLUSTERID_Z -> shape.clusters().z();
          case CLUSTER_CTAID_X -> shape.placeInCluster(block).x();
          case CLUSTER_CTAID_Y -> shape.placeInCluster(block).y();
          case CLUSTER_CTAID_Z -> shape.placeInCluster(block).z();
          case CLUSTER_NCTAID_X -> shape.cluster().x();
          case CLUSTER_NCTAID_Y -> shape.cluster().y();
          case CLUSTER_NCTAID_Z -> shape.cluster().z();
          case CLUSTER_CTARANK -> shape.rankOf(block);
          case CLUSTER_NCTARANK -> shape.blocksPerCluster();
          case LANEID -> lane;
          case WARPID -> thread / Lanes.WARP;
          case NWARPID -> GridShape.MAX_THREADS / Lanes.WARP;
          case SMID -> 0;
          case NSMID -> 1;
          case LANEMASK_EQ -> 1 << lane;
          case LANEMASK_LT -> ~(-1 << lane);
          case LANEMASK_LE -> ~(-2 << lane);
          case LANEMASK_GT -> -2 << lane;
          case LANEMASK_GE -> -1 << lane;
          case DYNAMIC_SMEM_SIZE -> shape.sharedBytes();
        };
    return Integer.toUnsignedLong(value);
  }
}
