# From the repository's root:
#   docker buildx build --platform linux/amd64,linux/arm64 -f k8s/Dockerfile -t sideduck:0.2.0 .

# The jar holds the native libraries of both architectures, so it is built once.
FROM --platform=$BUILDPLATFORM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2 mvn -B -q -Dquick -Dmaven.test.skip -pl proxy -am package && mkdir /data

FROM eclipse-temurin:25-jre
COPY --from=build /src/proxy/target/sideduck.jar /opt/sideduck.jar
COPY --from=build --chown=65532:65532 /data /var/lib/sideduck
USER 65532:65532
ENV SIDEDUCK_DATA=/var/lib/sideduck
ENV SIDEDUCK_METRICS_BIND=0.0.0.0
EXPOSE 3307 7380 9380
ENTRYPOINT ["java", "-XX:-UsePerfData", "-jar", "/opt/sideduck.jar"]
CMD ["run"]
