# An agent's computer. Build it with `adjutant computer build`, which gathers the context.
# The base is any Debian image with Node 20.19 or later on the system's PATH.
ARG BASE_IMAGE=node:22-bookworm-slim
FROM ${BASE_IMAGE}
USER root

# A base that already has every package needs no network. The company's CA is only for apt here: computers get it
# as they start.
COPY computer-packages.txt desktop-packages.txt company-ca.pem /tmp/recipe/
RUN set -eu; cd /tmp/recipe; missing=; \
    for name in $(sed 's/#.*//' *-packages.txt); do \
      dpkg-query -W -f '${Status}' "$name" 2>/dev/null | grep -q 'ok installed' || missing="$missing $name"; \
    done; \
    if [ -n "$missing" ]; then \
      trust=; \
      if [ -s company-ca.pem ]; then \
        cat /etc/ssl/certs/ca-certificates.crt >>company-ca.pem 2>/dev/null || true; \
        trust='-o Acquire::https::CaInfo=/tmp/recipe/company-ca.pem'; \
      fi; \
      apt-get $trust update --error-on=any; \
      DEBIAN_FRONTEND=noninteractive apt-get $trust install --yes --no-install-recommends $missing; \
    fi; \
    node -e 'const [a, b] = process.versions.node.split(".").map(Number); if (a * 100 + b < 2019) throw "Node 20.19 or later is needed"'; \
    if user=$(getent passwd 1000); then userdel "${user%%:*}"; fi; \
    if group=$(getent group 1000); then groupdel "${group%%:*}"; fi; \
    groupadd --gid 1000 agent; \
    useradd --uid 1000 --gid 1000 --no-create-home --home-dir /home/agent --shell /bin/bash agent; \
    install -d -o agent -g agent -m 700 /home/agent; \
    cd /; rm -rf /tmp/recipe /var/lib/apt/lists/*

# The packages change far less often than the worker.
COPY product/node_modules /opt/adjutant/node_modules
COPY product/package.json /opt/adjutant/
COPY product/dist /opt/adjutant/dist

USER agent
CMD ["node", "/opt/adjutant/dist/worker/src/main.js"]
