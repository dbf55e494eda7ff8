package dev.jptx.ir;

/** What the optimizer did at a place, or why it could not. */
public record Remark(Site site, String text) {}
