#!/bin/bash
# contents.sh goes in front of each script that restores the custom format.
set -euo pipefail

# as_owner has the flags with which pg_restore leaves out what is about the server that a dump came from.
# shellcheck disable=SC2034
as_owner=(--single-transaction --use-list wanted --no-owner --no-privileges --no-tablespaces --no-subscriptions --no-security-labels)

# list_contents reads the beginning of an archive from standard input into the file start. It lists the archive's entries in the file
# all, and those to restore in wanted. Entries can be left out only by a list, so that beginning has to be read twice.
list_contents() {
  local more
  while more=$(head -c 1M | tee -a start | wc -c) && ! LC_ALL=C pg_restore --list start >all 2>error; do
    if ((more == 0)) || ! grep -q 'end of file' error; then
      cat error >&2
      return 1
    fi
  done
  local entry='^[0-9]+; [0-9]+ [0-9]+'
  # Heroku guards extensions with event triggers, whose functions are in the schema _heroku. Its customers cannot drop either.
  local heroku='[A-Z ]+ _heroku [^ ]+ |(COMMENT - SCHEMA|SCHEMA -) _heroku |(COMMENT - EVENT TRIGGER|EVENT TRIGGER -) .* heroku_admin$'
  sed -E -e "/$entry (COMMENT - EXTENSION|SCHEMA - public|TABLE DATA public spatial_ref_sys) /d" -e "/$entry ($heroku)/d" all >kept || return
  # A rollback does not undo the setting of a sequence that was there before, so those come after all that can fail.
  sed -E "/$entry SEQUENCE SET /d" kept >wanted && sed -En "/$entry SEQUENCE SET /p" kept >>wanted
}
