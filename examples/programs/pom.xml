<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.jptx</groupId>
    <artifactId>jptx-examples-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>jptx-examples</artifactId>
  <description>Small programs with kernels. Run them with: mvn -q compile -Pexamples</description>

  <dependencies>
    <dependency>
      <groupId>dev.jptx</groupId>
      <artifactId>jptx-algorithms</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Kernels call these libraries as they are. -->
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-statistics-distribution</artifactId>
      <version>1.1</version>
    </dependency>
    <dependency>
      <groupId>org.bouncycastle</groupId>
      <artifactId>bcprov-jdk18on</artifactId>
      <version>1.81</version>
    </dependency>
  </dependencies>

  <profiles>
    <!-- Off under -Pexamples, which stops before the test-jar is built. -->
    <profile>
      <id>tests</id>
      <activation>
        <activeByDefault>true</activeByDefault>
      </activation>
      <dependencies>
        <dependency>
          <groupId>dev.jptx</groupId>
          <artifactId>jptx-conformance</artifactId>
          <version>${project.version}</version>
          <type>test-jar</type>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>

    <!-- Runs the examples, or with -Dimage=FILE only the image filter. -->
    <profile>
      <id>examples</id>
      <properties>
        <pictures>${project.build.directory}/pictures</pictures>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <version>3.6.4</version>
            <executions>
              <execution>
                <phase>compile</phase>
                <goals>
                  <goal>java</goal>
                </goals>
                <configuration>
                  <mainClass>dev.jptx.examples.Examples</mainClass>
                  <arguments>
                    <argument>${pictures}</argument>
                  </arguments>
                  <cleanupDaemonThreads>false</cleanupDaemonThreads>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
