<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>eu.iv4xr.rl</groupId>
    <artifactId>iv4xrl-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>iv4xrl-environments</artifactId>
  <description>The bundled environments</description>

  <dependencies>
    <dependency>
      <groupId>eu.iv4xr.rl</groupId>
      <artifactId>iv4xrl-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <version>2.13.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
