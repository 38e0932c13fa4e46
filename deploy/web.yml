# Serves your own copy of the course's pages at http://localhost:8080. Put WEB_DIR=<their folder> in .env, then:
#   docker compose -f docker-compose.yml -f deploy/web.yml up --build
services:
  app:
    environment:
      WEB_DIR: /web
    volumes:
      - type: bind
        source: ${WEB_DIR:?set WEB_DIR to the folder that holds index.html}
        target: /web
        read_only: true
