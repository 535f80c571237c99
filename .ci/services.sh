# shellcheck shell=bash
# Source this to start PostgreSQL and SeaweedFS (S3) on loopback for the tests. They stop when the shell exits.
# It exports TEST_POSTGRES_URL, TEST_S3_URL, TEST_S3_ACCESS_KEY_ID and TEST_S3_SECRET_ACCESS_KEY.
# It needs `weed` on PATH, and PostgreSQL's programs on PATH or where Debian puts them.

services_dir=$(mktemp -d "${TMPDIR:-/tmp}/proofline-services.XXXXXX")
services_postgres=$(dirname "$(command -v initdb || printf '%s\n' /usr/lib/postgresql/*/bin/initdb | sort -V | tail -n 1)")
services_weed_pid=

services_free_ports() {
  node -e '
    const servers = Array.from({ length: process.argv[1] }, () => require("net").createServer().listen(0, "127.0.0.1"));
    Promise.all(servers.map((server) => require("events").once(server, "listening"))).then(() => {
      console.log(servers.map((server) => server.address().port).join(" "));
      for (const server of servers) server.close();
    });' "$1"
}

# PostgreSQL refuses to run as root.
services_as_postgres() {
  if [ "$(id -u)" = 0 ]; then (cd / && runuser -u postgres -- "$@"); else "$@"; fi
}

services_fail() {
  echo "$1 did not start. Its log ends:" >&2
  tail -n 30 "$2" >&2
  return 1
}

services_stop() {
  if [ -n "$services_weed_pid" ]; then
    # Its data is thrown away, so there is no reason to wait for an orderly stop.
    kill -KILL "$services_weed_pid" 2>/dev/null || true
    wait "$services_weed_pid" 2>/dev/null || true
  fi
  services_as_postgres "$services_postgres/pg_ctl" stop --silent -D "$services_dir/postgres/data" --mode immediate 2>/dev/null || true
  rm -rf "$services_dir"
}

services_start_postgres() {
  local port=$1 dir=$services_dir/postgres password
  password=$(node -p 'crypto.randomUUID()')
  mkdir -m 700 "$dir"
  echo "$password" >"$dir/password"
  if [ "$(id -u)" = 0 ]; then chmod 711 "$services_dir" && chown -R postgres "$dir"; fi
  services_as_postgres "$services_postgres/initdb" -D "$dir/data" --username proofline --pwfile "$dir/password" \
    --auth scram-sha-256 --encoding UTF8 --no-locale --no-sync >"$services_dir/initdb.log" 2>&1 ||
    services_fail PostgreSQL "$services_dir/initdb.log" || return
  services_as_postgres "$services_postgres/pg_ctl" start --silent --wait -D "$dir/data" --log "$dir/log" \
    -o "-p $port -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c max_connections=200" ||
    services_fail PostgreSQL "$dir/log" || return
  export TEST_POSTGRES_URL="postgres://proofline:$password@127.0.0.1:$port/postgres"
}

services_start_s3() {
  local dir=$services_dir/s3
  mkdir -m 700 "$dir"
  TEST_S3_SECRET_ACCESS_KEY=$(node -p 'crypto.randomUUID()')
  export TEST_S3_URL="http://127.0.0.1:$1" TEST_S3_ACCESS_KEY_ID=proofline TEST_S3_SECRET_ACCESS_KEY
  cat >"$dir/identities.json" <<JSON
{ "identities": [{
  "name": "proofline",
  "credentials": [{ "accessKey": "$TEST_S3_ACCESS_KEY_ID", "secretKey": "$TEST_S3_SECRET_ACCESS_KEY" }],
  "actions": ["Admin", "Read", "Write", "List"]
}] }
JSON
  (cd "$dir" && exec weed server -dir "$dir" -ip 127.0.0.1 -ip.bind 127.0.0.1 -master.telemetry=false \
    -s3 -s3.ip.bind 127.0.0.1 -s3.config "$dir/identities.json" -s3.iam=false -s3.port.iceberg 0 \
    -s3.port "$1" -s3.port.grpc "$2" -master.port "$3" -master.port.grpc "$4" \
    -volume.port "$5" -volume.port.grpc "$6" -filer.port "$7" -filer.port.grpc "$8" \
    -s3.localSocket "$dir/s3.sock" -filer.localSocket "$dir/filer.sock" \
    -master.volumeSizeLimitMB 256 -volume.max 32 -volume.minFreeSpace 64MiB) >"$dir/log" 2>&1 &
  services_weed_pid=$!
}

services_await_s3() {
  for _ in $(seq 120); do
    kill -0 "$services_weed_pid" 2>/dev/null || break
    if node -e 'fetch(process.argv[1]).catch(() => process.exit(1))' "$TEST_S3_URL"; then return; fi
    sleep 0.5
  done
  services_fail SeaweedFS "$services_dir/s3/log"
}

trap services_stop EXIT
read -r -a services_ports <<<"$(services_free_ports 9)"
services_start_s3 "${services_ports[@]:1}" && services_start_postgres "${services_ports[0]}" && services_await_s3
