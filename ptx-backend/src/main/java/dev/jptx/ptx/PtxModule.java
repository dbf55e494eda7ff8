package dev.jptx.ptx;

import java.util.List;

/**
 * A kernel as PTX, and what its launcher must know.
 *
 * @param target the lowest compute capability that runs it, such as 70
 */
public record PtxModule(
    String text,
    String entry,
    int target,
    Layout layout,
    List<Reports.Report> faults,
    List<Reports.Report> prints) {}
