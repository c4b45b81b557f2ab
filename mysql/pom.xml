<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.sideduck</groupId>
    <artifactId>sideduck-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>sideduck-mysql</artifactId>
  <description>MySQL's language: types, schemas, tokens, SQL modes, collations, JSON and values as text.</description>

  <dependencies>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.ben-manes.caffeine</groupId>
      <artifactId>caffeine</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.sideduck</groupId>
      <artifactId>sideduck-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
