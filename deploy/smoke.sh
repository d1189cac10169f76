#!/usr/bin/env bash
# Builds the image, runs it locked down, plays in it, recreates it, and looks for the same game.
# Uses docker, or podman if that is all there is or ENGINE=podman. Needs ssh.
#
#   deploy/smoke.sh
set -euo pipefail
cd "$(dirname "$0")/.."

engine=${ENGINE:-$(docker info >/dev/null 2>&1 && echo docker || echo podman)}
port=${PORT:-21870}
name=trilobyte-smoke-$$
work=$(mktemp -d)

clean_up() {
  "$engine" rm --force "$name" >/dev/null 2>&1 || true
  "$engine" volume rm "$name" >/dev/null 2>&1 || true
  rm -rf "$work"
}
trap clean_up EXIT

fail() {
  echo "smoke: $1" >&2
  "$engine" logs "$name" >&2 || true
  exit 1
}

start() {
  "$engine" run --detach --name "$name" --network host --env "TRILOBYTE_LISTEN=127.0.0.1:$port" \
    --read-only --cap-drop ALL --security-opt no-new-privileges \
    --volume "$name:/var/lib/trilobyte" trilobyte >/dev/null
  for _ in $(seq 50); do
    "$engine" exec "$name" trilobyte health 2>/dev/null && return
    sleep 0.2
  done
  fail "the container never became healthy"
}

# The host key is accepted once, so a different one after recreation fails.
player() {
  TERM=xterm-256color ssh -F /dev/null -p "$port" -i "$work/key" -o IdentitiesOnly=yes -o LogLevel=ERROR \
    -o StrictHostKeyChecking=accept-new -o "UserKnownHostsFile=$work/hosts" "$@"
}

# Podman's own image format has no health checks.
BUILDAH_FORMAT=docker "$engine" build --network host --tag trilobyte .
size=$("$engine" image inspect --format '{{.Size}}' trilobyte)
((size < 20000000)) || fail "the image has $size bytes"

ssh-keygen -q -N '' -t ed25519 -f "$work/key"
start
printf 'asdwasdw\003' | player -tt 2187@127.0.0.1 >"$work/screen"
grep -q Score "$work/screen" || fail "no game was drawn"
before=$(player 127.0.0.1 whoami --json)
[[ $before == *'"moves"'* ]] || fail "no game was saved"

"$engine" stop --time 5 "$name" >/dev/null
[[ $("$engine" inspect --format '{{.State.ExitCode}}' "$name") == 0 ]] || fail "it did not stop cleanly"
"$engine" rm "$name" >/dev/null
start
[[ $(player 127.0.0.1 whoami --json) == "$before" ]] || fail "the game did not survive"
"$engine" exec "$name" trilobyte admin backup data/backup.db
echo "smoke: passed, with an image of $size bytes"
