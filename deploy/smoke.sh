#!/bin/sh
# Brings the stack up under its own name and ports, checks it, and removes it. It needs Docker and curl.
# To check a variant, name its file: deploy/smoke.sh -f deploy/sentinel.yml
set -eu
cd "$(dirname "$0")/.."

export COMPOSE_PROJECT_NAME=shopreview-smoke WEB_PORT=18080 API_PORT=18081 MYSQL_PORT=13306 REDIS_PORT=16379
export ADMIN_TOKEN="smoke-$$-$(date +%s)" CACHE_STRATEGY=mutex
trap 'docker compose -f docker-compose.yml "$@" down --volumes' EXIT
docker compose -f docker-compose.yml "$@" up --build --wait

expect() {
	want=$1
	shift
	got=$(curl -sSi "$@")
	case $got in
	*"$want"*) echo "ok: $want" ;;
	*) printf 'FAILED: no "%s" in\n%s\n' "$want" "$got" && exit 1 ;;
	esac
}

api=http://127.0.0.1:$API_PORT
expect 'fwd=miss; stored' "$api/shop/1"
expect 'shopreview; hit' "$api/shop/1"
expect '"success":true' -X PUT -H "authorization: $ADMIN_TOKEN" -d '{"id":1,"name":"smoke"}' "$api/shop"
expect '"name":"smoke"' "$api/shop/1"
expect '"name":"smoke"' "http://127.0.0.1:$WEB_PORT/api/shop/1"
expect 'shop_not_found' "$api/shop/0"
echo "The stack works."
