# The full stack: nginx, two servers, MySQL and Redis. Every port is on 127.0.0.1 only.
# To move a port or change a setting, put it in a file named .env, as in MYSQL_PORT=3307.
name: shopreview

services:
  nginx:
    image: nginx:1.30-alpine
    ports:
      - 127.0.0.1:${WEB_PORT:-8080}:8080 # where the course's front end is
      - 127.0.0.1:${API_PORT:-8081}:8080 # where the lessons call the API
    volumes:
      - ./deploy/nginx/nginx.conf:/etc/nginx/nginx.conf:ro
      - ./deploy/nginx/listen.conf:/etc/nginx/listen.conf:ro
      - ./deploy/nginx/upstream.conf:/etc/nginx/upstream.conf:ro
    depends_on:
      app: { condition: service_healthy }
    healthcheck:
      # -Y off makes wget ignore the proxy that Docker passes on from its client.
      test: [CMD, wget, -Y, "off", -q, -O, /dev/null, "http://127.0.0.1:8080/healthz"]
      interval: 3s
      start_period: 10s

  app:
    build:
      context: .
      args: [GOPROXY]
    deploy:
      replicas: 2
    restart: on-failure:5
    environment:
      MYSQL_DSN: root:${MYSQL_PASSWORD:-shopreview}@tcp(mysql:3306)/shopreview
      REDIS_URL: redis://redis:6379
      PUBLIC_URL: http://127.0.0.1:${API_PORT:-8081}
      # These are passed on if you set them, and otherwise keep their defaults.
      ADMIN_TOKEN:
      CACHE_STRATEGY:
      CACHE_WITHOUT:
      HOT_SHOPS:
      REBUILD_DELAY:
      CACHE_TTL:
      NULL_TTL:
      HOT_TTL:
    volumes:
      - pictures:/data # Both servers see every uploaded picture.
    depends_on:
      mysql: { condition: service_healthy }
      redis: { condition: service_healthy }

  mysql:
    image: mysql:8.4
    command: [--default-time-zone=+08:00]
    environment:
      MYSQL_ROOT_PASSWORD: ${MYSQL_PASSWORD:-shopreview}
      MYSQL_DATABASE: shopreview
      LANG: C.UTF-8 # so that the mysql client in this container shows Chinese
    ports:
      - 127.0.0.1:${MYSQL_PORT:-3306}:3306
    volumes:
      - mysql:/var/lib/mysql
    healthcheck:
      # A real query over TCP: the server that initialises the volume answers only on its socket.
      test: [CMD-SHELL, 'mysql -h 127.0.0.1 -u root -p"$$MYSQL_ROOT_PASSWORD" -e "SELECT 1" shopreview']
      interval: 3s
      start_period: 180s

  redis:
    image: redis:8.2
    # Redis runs as its own user, who cannot read our files if they were checked out with a strict umask. So it gets copies.
    command: [sh, -c, "install -m 644 /usr/local/etc/redis/*.conf /tmp/ && exec docker-entrypoint.sh redis-server /tmp/redis.conf"]
    ports:
      - 127.0.0.1:${REDIS_PORT:-6379}:6379
    volumes:
      - ./deploy/redis:/usr/local/etc/redis:ro
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 3s

volumes:
  mysql:
  pictures:
