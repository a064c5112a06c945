FROM node:20-bookworm-slim
RUN install -d -o node -g node /app
WORKDIR /app
USER node
COPY --chown=node:node . .
RUN if [ -f package-lock.json ]; then npm ci --no-audit; else npm install --no-audit; fi && npm run build --if-present
CMD ["npm", "start"]
