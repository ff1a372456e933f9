#!/bin/bash
# import.sh copies the database at SOURCE_URL into an empty one, in one transaction. It exits with 0 only when the copy is there, from
# this run or an earlier one. Otherwise it writes the cause to the file REPORT.
export LC_ALL=C
cd "$(mktemp -d)" || exit
url=$SOURCE_URL owners_password=$TARGET_PASSWORD
unset SOURCE_URL TARGET_PASSWORD

fail() {
  printf '%s' "$*" >"$REPORT"
  echo "Nothing was imported ($1). The Database's condition Serving says what to do." >&2
  exit 1
}

# Without the first option, the server would finish a long statement, and keep its locks, after this has been stopped.
options='-c client_connection_check_interval=1s -c client_min_messages=error -c statement_timeout=0 -c lock_timeout=0'
options+=' -c idle_in_transaction_session_timeout=0'
at_target() {
  PGHOST=$TARGET_HOST PGUSER=$TARGET_USER PGDATABASE=$TARGET_DATABASE PGPASSWORD=$owners_password PGCONNECT_TIMEOUT=20 PGOPTIONS=$options \
    psql --no-psqlrc --no-password --quiet --tuples-only --no-align --set=ON_ERROR_STOP=1 --set=VERBOSITY=terse "$@"
}

# The mark is committed with the copy, so it outlasts a pod that is lost before anyone has seen it succeed. The lock makes a run wait
# for one that is still on its way out.
mark='Imported by Allotment.'
lock='DO $$ BEGIN PERFORM pg_catalog.pg_advisory_xact_lock(7020110294721916788); END $$;'
occupied="EXISTS (SELECT FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE c.relkind IN ('r', 'p', 'm', 'S') AND n.nspname !~ '^(pg_|information_schema\$)'
  AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e'))"
state() {
  at_target --command "$lock" --command "SELECT CASE WHEN shobj_description(oid, 'pg_database') = '$mark' THEN 'imported'
    WHEN $occupied THEN 'occupied' ELSE current_setting('server_version_num') END FROM pg_database WHERE datname = current_database()"
}

opening() {
  echo "BEGIN; $lock"
  echo "DO \$\$ BEGIN IF $occupied THEN RAISE 'the database is no longer empty'; END IF;
    EXECUTE format('COMMENT ON DATABASE %I IS %L', current_database(), '$mark'); END \$\$;"
}

# Heroku once kept extensions in a schema of their own. A Database has them in public, so all but the rows is made to look there.
from_heroku_ext() {
  if grep -q ' SCHEMA - heroku_ext ' all; then
    sed -E '/^COPY .* FROM stdin;$/,/^\\\.$/!{s/\bheroku_ext\./public./g;s/ WITH SCHEMA heroku_ext;$/ WITH SCHEMA public;/}
      s/^COPY heroku_ext\.(.* FROM stdin;)$/COPY public.\1/'
  else
    cat
  fi
}

# as_sql turns the archive on standard input into statements that end with a COMMIT. It reads all of the archive, needed or not.
as_sql() {
  list_contents || return
  # shellcheck disable=SC2154 # See contents.sh.
  cat start - | { pg_restore --file - --no-publications "${as_owner[@]}" && cat >/dev/null; } | from_heroku_ext
}

# statements keeps the end back, and the COMMIT in it, until every program has ended well.
statements() {
  opening
  {
    { at_source pg_dump --format=custom --compress=0 --exclude-schema=_heroku 2>source-error | as_sql | tee /dev/fd/3 | head -c -4K >&4; } 3>&1 | tail -c 4K >end
  } 4>&1 && cat end
}

# A Service may not lead to a server that has only just started.
until target=$(state); do
  ((SECONDS < 60)) || fail target
  sleep 3
done
case $target in
imported) echo 'An earlier run has imported the database.' && exit ;;
occupied) fail occupied ;;
esac

read_url "$url" || fail url
version=$(at_source psql --no-psqlrc --tuples-only --no-align --command 'SHOW server_version_num' 2>source-error) ||
  fail "$(why_no_connection source-error)"
[[ $version =~ ^[0-9]+$ ]] || fail unreachable
((version / 10000 <= target / 10000)) || fail newer $((version / 10000))

echo "Copying from PostgreSQL $((version / 10000))."
statements | at_target --output=/dev/null --file=- 2>target-error || true

if [[ $(state) == imported ]]; then
  echo "Imported in $SECONDS seconds."
  # Until autovacuum gets to them, the tables would have no statistics.
  at_target --command ANALYZE || true
  exit
fi

# When the source fails, the target complains of a statement that is cut short. When the target fails, pg_dump cannot write.
if grep 'error: ' source-error | grep -qv 'could not write to'; then
  grep -Ev 'server (at|on) |host name' source-error >&2 || true
  if grep -Eq 'FATAL: |closed the connection|connection to (the )?server|SSL |could not receive data' source-error; then fail cut; fi
  fail unreadable
fi
cat target-error >&2
fail refused "$(grep -Em1 -o '(ERROR|FATAL|PANIC): .{1,300}' target-error)"
