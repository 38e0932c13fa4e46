# Redis Cluster with three shards:
#   docker compose -f docker-compose.yml -f deploy/cluster.yml up --build
# The addresses are fixed because the nodes remember each other by address.

x-node: &node
  image: redis:8.2
  command: [sh, -c, "install -m 644 /usr/local/etc/redis/*.conf /tmp/ && exec docker-entrypoint.sh redis-server /tmp/redis.conf --include /tmp/cluster.conf"]
  volumes:
    - ./deploy/redis:/usr/local/etc/redis:ro
  healthcheck:
    test: [CMD-SHELL, redis-cli ping | grep -q PONG]
    interval: 3s

services:
  app:
    environment:
      REDIS_URL: redis://172.30.77.10:6379?addr=172.30.77.11:6379&addr=172.30.77.12:6379
    depends_on:
      cluster-create: { condition: service_completed_successfully }

  redis:
    <<: *node
    networks:
      default: { ipv4_address: 172.30.77.10 }
  redis-2:
    <<: *node
    networks:
      default: { ipv4_address: 172.30.77.11 }
  redis-3:
    <<: *node
    networks:
      default: { ipv4_address: 172.30.77.12 }

  cluster-create:
    image: redis:8.2
    command:
      - sh
      - -c
      - >-
        redis-cli -h 172.30.77.10 cluster info | grep -q cluster_slots_assigned:16384 ||
        redis-cli --cluster create 172.30.77.10:6379 172.30.77.11:6379 172.30.77.12:6379 --cluster-yes
    depends_on:
      redis: { condition: service_healthy }
      redis-2: { condition: service_healthy }
      redis-3: { condition: service_healthy }

networks:
  default:
    ipam:
      config:
        - { subnet: 172.30.77.0/24, ip_range: 172.30.77.128/25 }
