package dev.jptx.ptx;

import java.util.List;

/** A kernel as PTX, and what its launcher must know. */
public record PtxModule(
    String text,
    String entry,
    Target target,
    Layout layout,
    List<Reports.Report> faults,
    List<Reports.Report> prints) {}
