FROM node:20-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN if [ -f package-lock.json ]; then npm ci --no-audit; else npm install --no-audit; fi && npm run build

FROM nginx:1.26-bookworm
RUN printf '%s\n' 'pid /tmp/nginx.pid; error_log stderr; events {}' \
  'http { include mime.types; access_log off;' \
  'client_body_temp_path /tmp/body; proxy_temp_path /tmp/proxy; fastcgi_temp_path /tmp/fastcgi;' \
  'uwsgi_temp_path /tmp/uwsgi; scgi_temp_path /tmp/scgi;' \
  'server { listen 3000; root /site; location / { try_files $uri /index.html; } } }' > /etc/nginx/nginx.conf
COPY --from=build /source/dist /site
USER nginx
ENTRYPOINT ["nginx", "-e", "stderr", "-g", "daemon off;"]
