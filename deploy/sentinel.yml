# Redis with a replica and three sentinels:
#   docker compose -f docker-compose.yml -f deploy/sentinel.yml up --build
# The addresses are fixed because a stopped container's name no longer resolves, which stalls a sentinel.
# A failover rewrites the configuration of every server here. Each keeps its own copy, and so remembers its role after a restart.

x-sentinel: &sentinel
  image: redis:8.2
  command: [sh, -c, "cp -n /usr/local/etc/redis/sentinel.conf /data/; exec redis-server /data/sentinel.conf --sentinel"]
  volumes:
    - ./deploy/redis:/usr/local/etc/redis:ro
  depends_on:
    redis: { condition: service_healthy }
  healthcheck:
    test: [CMD-SHELL, redis-cli -p 26379 ping | grep -q PONG]
    interval: 3s

services:
  app:
    environment:
      REDIS_URL: redis://sentinel-1:26379?addr=sentinel-2:26379&addr=sentinel-3:26379&master_name=mymaster
    depends_on:
      sentinel-1: { condition: service_healthy }

  redis:
    command: [sh, -c, "cp -n /usr/local/etc/redis/redis.conf /data/; exec redis-server /data/redis.conf"]
    networks:
      default: { ipv4_address: 172.30.77.10 }

  redis-replica:
    image: redis:8.2
    command:
      - sh
      - -c
      - >-
        test -f /data/redis.conf || { cat /usr/local/etc/redis/redis.conf; echo replicaof 172.30.77.10 6379; } >/data/redis.conf;
        exec redis-server /data/redis.conf
    volumes:
      - ./deploy/redis:/usr/local/etc/redis:ro
    networks:
      default: { ipv4_address: 172.30.77.11 }

  sentinel-1: *sentinel
  sentinel-2: *sentinel
  sentinel-3: *sentinel

networks:
  default:
    ipam:
      config:
        - { subnet: 172.30.77.0/24, ip_range: 172.30.77.128/25 }
