<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.jptx</groupId>
    <artifactId>jptx-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>jptx-ir</artifactId>
  <description>Typed SSA: its text form, verifier, analyses and passes.</description>

  <properties>
    <string.concat>inline</string.concat>
  </properties>
</project>
