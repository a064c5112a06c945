# Adjutant for a team on one Linux machine. Its settings are in .env beside this file: see docs/deploy.md.
name: adjutant

x-service: &service
  restart: unless-stopped
  security_opt: ['no-new-privileges:true']
  logging:
    driver: json-file
    options: { max-size: 10m, max-file: '3' }

x-checks: &checks
  interval: 5s
  timeout: 10s
  retries: 6
  start_period: 5m

services:
  adjutant:
    <<: *service
    image: ${ADJUTANT_IMAGE:-adjutant:latest}
    # The name is nobody's on a registry, so whatever is found there must not run.
    pull_policy: never
    build:
      context: ..
      dockerfile: docker/adjutant.Dockerfile
      args:
        BASE_IMAGE: ${ADJUTANT_IMAGE_MIRROR:-docker.io}/${ADJUTANT_BASE_IMAGE:-library/node:22-bookworm-slim}
        NPM_CONFIG_REGISTRY: ${ADJUTANT_NPM_REGISTRY:-}
        http_proxy: ${ADJUTANT_PROXY:-}
        https_proxy: ${ADJUTANT_PROXY:-}
        no_proxy: ${ADJUTANT_NO_PROXY:-}
    command: [start, --no-playground]
    env_file: .env
    environment:
      ADJUTANT_HOME: /var/lib/adjutant
      ADJUTANT_CACHE: /var/cache/adjutant
      ADJUTANT_HOST: 0.0.0.0
      ADJUTANT_PORT: '7400'
      ADJUTANT_PUBLIC_URL: https://${ADJUTANT_DOMAIN:?set it in docker/.env to the name of this machine}:${ADJUTANT_HTTPS_PORT:-443}
      NATS_URL: nats://adjutant:${NATS_PASSWORD:?set it in docker/.env to the output of openssl rand -hex 24}@nats:4222
      DATABASE_URL: postgres://adjutant:${POSTGRES_PASSWORD:?set it in docker/.env to the output of openssl rand -hex 24}@postgres:5432/adjutant
      ADJUTANT_DRAIN_SECONDS: ${ADJUTANT_DRAIN_SECONDS:-120}
      ADJUTANT_COMPUTERS: docker
      DOCKER_HOST: unix:///var/run/docker.sock
      ADJUTANT_GATEWAY_VOLUME: &gateway-volume ${COMPOSE_PROJECT_NAME:-adjutant}_gateway
    volumes:
      - home:/var/lib/adjutant
      - gateway:/var/lib/adjutant/gateway
      - cache:/var/cache/adjutant
      # Whoever controls this container is root on the machine, through this socket. No computer gets it.
      - type: bind
        source: ${DOCKER_SOCKET:-/var/run/docker.sock}
        target: /var/run/docker.sock
    group_add:
      - ${DOCKER_GID:?set it in docker/.env to the output of stat -c %g /var/run/docker.sock}
    cap_drop: [ALL]
    init: true
    networks: [front, data]
    depends_on:
      nats: { condition: service_healthy }
      postgres: { condition: service_healthy }
    healthcheck:
      <<: *checks
      test: [CMD, curl, --fail-with-body, --silent, --show-error, --noproxy, '*', 'http://127.0.0.1:7400/healthz']
    # After the drain the services get 15 seconds, and then the computers 30.
    stop_grace_period: 210s

  nats:
    <<: *service
    image: ${ADJUTANT_IMAGE_MIRROR:-docker.io}/${ADJUTANT_NATS_IMAGE:-library/nats:2.10-alpine}
    command: [nats-server, --config, /etc/nats/adjutant.conf]
    environment:
      # The server parses the variable as configuration, hence the quotes.
      NATS_PASSWORD: '"${NATS_PASSWORD:-}"'
    volumes:
      - ./nats.conf:/etc/nats/adjutant.conf:ro
      - nats:/data
    networks: [data]
    healthcheck:
      <<: *checks
      test: [CMD, wget, -q, -Y, 'off', -O, /dev/null, 'http://127.0.0.1:8222/healthz']
    stop_signal: SIGINT
    stop_grace_period: 30s

  postgres:
    <<: *service
    image: ${ADJUTANT_IMAGE_MIRROR:-docker.io}/${ADJUTANT_POSTGRES_IMAGE:-library/postgres:15-bookworm}
    environment:
      POSTGRES_USER: adjutant
      POSTGRES_DB: adjutant
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
      PGDATA: /var/lib/postgresql/data
    volumes:
      - postgres:/var/lib/postgresql/data
    shm_size: 256m
    networks: [data]
    healthcheck:
      <<: *checks
      # Over TCP, since a new database first runs on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, adjutant]
    stop_signal: SIGINT
    stop_grace_period: 30s

  proxy:
    <<: *service
    image: ${ADJUTANT_IMAGE_MIRROR:-docker.io}/${ADJUTANT_CADDY_IMAGE:-library/caddy:2-alpine}
    environment:
      DOMAIN: ${ADJUTANT_DOMAIN:-}
      HTTPS_PORT: ${ADJUTANT_HTTPS_PORT:-443}
      ISSUER: ${ADJUTANT_TLS:-acme}
    ports:
      - ${ADJUTANT_HTTP_PORT:-80}:80
      - ${ADJUTANT_HTTPS_PORT:-443}:443
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
      - proxy-config:/config
    networks: [front]
    healthcheck:
      <<: *checks
      test: [CMD, wget, -q, -Y, 'off', -O, /dev/null, 'http://127.0.0.1:2020/']

networks:
  front: {}
  data: { internal: true }

volumes:
  home: {}
  gateway: { name: *gateway-volume }
  cache: {}
  nats: {}
  postgres: {}
  certificates: {}
  proxy-config: {}
