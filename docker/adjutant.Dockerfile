# Adjutant itself, as docker/compose.yaml runs it. The context is the root of a clone.
# The base is any Debian image with Node 20.19 or later and npm.
ARG BASE_IMAGE=node:22-bookworm-slim
# Compiles, and is left behind. One of your own can hold an npm login, or packages installed in /src.
ARG BUILD_IMAGE=${BASE_IMAGE}

FROM ${BUILD_IMAGE} AS build
USER root
ARG NPM_CONFIG_REGISTRY
WORKDIR /src
COPY . .
# Every user must be able to read the result, whatever the umask of the clone. `npm prune` may ask the registry again.
RUN set -eu; node scripts/run.js build; \
    mkdir /package; \
    tar --extract --strip-components 1 --directory /package --file "$(npm pack --silent --ignore-scripts)"; \
    chmod -R a+rX /package; \
    node -e 'for (const [path, { dev }] of Object.entries(require("./package-lock.json").packages)) \
      if (dev) fs.rmSync(path, { recursive: true, force: true })'

FROM ${BASE_IMAGE}
USER root
# A base that already has these needs no network. The user is not root, so that `doctor` can run a PostgreSQL.
RUN set -eu; packages='ca-certificates curl git util-linux'; \
    if ! dpkg --status $packages >/dev/null 2>&1; then \
      apt-get update --error-on=any; \
      DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends $packages; \
      rm -rf /var/lib/apt/lists/*; \
    fi; \
    useradd --uid 10001 --user-group --create-home adjutant; \
    install -d -o adjutant -g adjutant -m 700 /var/lib/adjutant /var/cache/adjutant; \
    install -d -o adjutant -g adjutant -m 755 /var/lib/adjutant/gateway; \
    printf '#!/bin/sh\nexec node /opt/adjutant/dist/services/cli/src/main.js "$@"\n' >/usr/local/bin/adjutant; \
    chmod 755 /usr/local/bin/adjutant

COPY --from=build /src/node_modules /opt/adjutant/node_modules
COPY --from=build /package /opt/adjutant

ENV ADJUTANT_HOME=/var/lib/adjutant ADJUTANT_CACHE=/var/cache/adjutant
USER adjutant
ENTRYPOINT ["adjutant"]
CMD ["start", "--no-playground"]
