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

  seed:
    build: seed
    command: [psql, 'postgres://app:app@localhost:5432/app', -v, ON_ERROR_STOP=1, -f, /seed.sql]
    depends_on: [postgres]
    mem_limit: 128m

  api:
    build: api
    environment:
      PORT: 3000
      DATABASE_URL: postgres://app:app@localhost:5432/app
    depends_on: [postgres, seed]
    mem_limit: 512m
    healthcheck:
      test: [CMD, node, -e, "require('net').connect(3000, 'localhost', () => process.exit())"]

volumes:
  data:
