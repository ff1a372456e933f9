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
  # A rollback does not undo the setting of a sequence that was there before, so those come after all that can fail.
  sed -E '/^[0-9]+; [0-9]+ [0-9]+ (COMMENT - EXTENSION|SCHEMA - public|TABLE DATA public spatial_ref_sys|SEQUENCE SET) /d' all >wanted &&
    sed -En '/^[0-9]+; [0-9]+ [0-9]+ SEQUENCE SET /p' all >>wanted
}
