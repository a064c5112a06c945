commands:
  setup: node scripts/setup.js
  test: node --test
  dev: node server.js
  devUrl: http://localhost:3000
