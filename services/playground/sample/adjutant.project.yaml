commands:
  setup: node scripts/setup.js
  test: node --test
  dev: node server.js
