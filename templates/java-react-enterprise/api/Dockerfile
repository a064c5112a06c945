FROM maven:3.9-eclipse-temurin-17 AS build
# Maven reads neither HTTPS_PROXY nor SSL_CERT_FILE.
RUN mkdir -p ~/.m2 \
  && echo '<settings><proxies><proxy><id>build</id><host>127.0.0.1</host><port>3128</port></proxy></proxies></settings>' > ~/.m2/settings.xml \
  && if [ -n "$NODE_EXTRA_CA_CERTS" ]; then \
    csplit -sz -f /tmp/ca- "$NODE_EXTRA_CA_CERTS" '/BEGIN CERTIFICATE/' '{*}' \
    && for ca in $(grep -l 'BEGIN CERTIFICATE' /tmp/ca-*); do \
      keytool -importcert -noprompt -cacerts -storepass changeit -alias "$ca" -file "$ca" || exit; \
    done; \
  fi
WORKDIR /source
COPY . .
RUN mvn --batch-mode --no-transfer-progress -DskipTests package && cp "$(ls -S target/*.jar | head -1)" /app.jar

FROM eclipse-temurin:17-jre
COPY --from=build /app.jar /app.jar
USER nobody
CMD ["java", "-XX:MaxRAMPercentage=70", "-jar", "/app.jar"]
