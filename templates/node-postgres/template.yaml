title: Node and PostgreSQL
description: A Node API on a PostgreSQL database with a few rows in it.

services:
  postgres:
    description: The database. Its one table is records.
    port: 5432
    url: postgres://app:app@localhost:5432/app
  seed:
    description: Makes the table, and adds three records.
  api:
    description: GET /records lists the records, and POST /records adds one from {"name":"…"}.
    port: 3000
    url: http://localhost:3000
    replaceable: true

stages:
  - { name: Database, start: [postgres] }
  - { name: Seed, run: [seed] }
  - { name: API, start: [api] }
