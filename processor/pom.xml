<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.jptx</groupId>
    <artifactId>jptx-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>jptx-processor</artifactId>
  <description>The javac side: launchers, PTX resources and errors.</description>

  <dependencies>
    <dependency>
      <groupId>dev.jptx</groupId>
      <artifactId>jptx-bytecode-frontend</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.jptx</groupId>
      <artifactId>jptx-ptx-backend</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.palantir.javapoet</groupId>
      <artifactId>javapoet</artifactId>
      <version>0.23.0</version>
    </dependency>
  </dependencies>
</project>
