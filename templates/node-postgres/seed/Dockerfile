FROM postgres:15-bookworm
COPY seed.sql /seed.sql
USER postgres
