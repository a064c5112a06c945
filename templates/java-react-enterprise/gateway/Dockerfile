FROM nginx:1.26-bookworm
COPY nginx.conf users /etc/nginx/
USER nginx
ENTRYPOINT ["nginx", "-e", "stderr", "-g", "daemon off;"]
