FROM node:20-bookworm-slim
COPY seed.mjs /seed.mjs
USER node
CMD ["node", "/seed.mjs"]
