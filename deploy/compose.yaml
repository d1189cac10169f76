# One node:  PUBLIC_ADDRESS=play.example.org docker compose -f deploy/compose.yaml up -d
name: trilobyte

services:
  arcade:
    build: ..
    image: trilobyte
    restart: unless-stopped
    ports:
      - "${PORT:-22}:2187"
    environment:
      TRILOBYTE_PUBLIC_ADDRESS: "${PUBLIC_ADDRESS:-localhost}:${PORT:-22}"
    volumes:
      - state:/var/lib/trilobyte
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ulimits:
      nofile: 20000

volumes:
  state:
