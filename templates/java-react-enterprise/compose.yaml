services:
  postgres:
    image: postgres:15-bookworm
    user: postgres
    environment: { POSTGRES_USER: app, POSTGRES_PASSWORD: app, POSTGRES_DB: app }
    volumes: ['data:/var/lib/postgresql/data']
    mem_limit: 512m
    healthcheck:
      # Over TCP, since the server that first makes the database listens only on a Unix socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, app]

  api:
    build: api
    environment:
      PORT: 8081
      DATABASE_URL: jdbc:postgresql://localhost:5432/app?user=app&password=app
    depends_on: [postgres]
    cpus: 2
    healthcheck:
      test: [CMD, bash, -c, ': < /dev/tcp/127.0.0.1/8081']

  gateway:
    build: gateway
    mem_limit: 128m
    healthcheck:
      test: [CMD, bash, -c, ': < /dev/tcp/127.0.0.1/8080']

  seed:
    build: seed
    depends_on: [api, gateway]
    mem_limit: 128m

  ui:
    build: ui
    mem_limit: 512m
    healthcheck:
      test: [CMD, bash, -c, ': < /dev/tcp/127.0.0.1/3000']

volumes:
  data:
