title: Java and React enterprise
description: A React UI and a Java API behind a gateway with basic auth, on PostgreSQL with seeded records.
notes: Open the app at http://localhost:8080, and sign in as alice with the password alice-password.

services:
  postgres:
    description: The database.
    port: 5432
    url: postgres://app:app@localhost:5432/app
  api:
    description: Serves /api/records and /api/me. It makes its own tables, and trusts the X-User header.
    port: 8081
    url: http://localhost:8081
    replaceable: true
  gateway:
    description: Asks for a password, then sends /api to the API with X-User set, and the rest to the UI.
    port: 8080
    url: http://localhost:8080
  seed:
    description: Adds the records alpha, bravo and charlie, by POST /api/records with {"name":"…"}.
  ui:
    description: Lists the records. It reaches the API only when opened through the gateway.
    port: 3000
    url: http://localhost:3000
    replaceable: true

stages:
  - { name: Database, start: [postgres] }
  - { name: API, start: [api] }
  - { name: Gateway, start: [gateway] }
  - { name: Seed, run: [seed] }
  - { name: UI, start: [ui] }
