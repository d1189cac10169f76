# HAProxy, two replicas and PostgreSQL:
#   DATABASE_PASSWORD=... PUBLIC_ADDRESS=play.example.org docker compose -f deploy/compose.replicas.yaml up -d
# The password goes into a URL, so keep it to letters and digits.
name: trilobyte-replicas

x-arcade: &arcade
  build: ..
  restart: unless-stopped
  environment:
    TRILOBYTE_DATABASE: "postgres://trilobyte:${DATABASE_PASSWORD:?set DATABASE_PASSWORD}@postgres/trilobyte"
    TRILOBYTE_HTTP_LISTEN: "0.0.0.0:9187"
    TRILOBYTE_PROXY_FROM: 172.21.87.0/24
    TRILOBYTE_PUBLIC_ADDRESS: "${PUBLIC_ADDRESS:-localhost}:${PORT:-22}"
  # One volume for both, so that they have the same host key.
  volumes:
    - keys:/var/lib/trilobyte
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  ulimits:
    nofile: 20000
  depends_on:
    postgres:
      condition: service_healthy

services:
  arcade1: *arcade
  arcade2: *arcade

  haproxy:
    image: haproxy:lts
    restart: unless-stopped
    ports:
      - "${PORT:-22}:2187"
    volumes:
      - ./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    ulimits:
      nofile: 50000

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: trilobyte
      POSTGRES_PASSWORD: "${DATABASE_PASSWORD:?set DATABASE_PASSWORD}"
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=trilobyte]
      interval: 2s
      retries: 30

networks:
  default:
    ipam:
      config:
        - subnet: 172.21.87.0/24

volumes:
  keys:
  database:
