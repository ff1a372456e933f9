#!/bin/bash
# archive.sh restores the custom format from standard input, in one transaction. pg_restore fails on an archive that ends early.
cd "$(mktemp -d)" || exit
list_contents
status=0
# shellcheck disable=SC2154 # See contents.sh.
LC_ALL=C pg_restore --dbname "$PGDATABASE" "${as_owner[@]}" < <(cat start - 2>/dev/null) 2>error || status=$?
cat error >&2
# As with psql, 2 stands for a lost connection. The commit may have gone through.
if grep -q 'could not commit' error && ! grep -q 'ERROR:' error; then exit 2; fi
((status == 0)) || exit "$status"
echo committed
