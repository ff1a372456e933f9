# shellcheck shell=sh
printf %s "$KEY" >"$WORK/key"
export RESTIC_PASSWORD_FILE="$WORK/key" RESTIC_CACHE_DIR="$WORK/cache" AWS_DEFAULT_REGION="${REGION:-}"
ENDPOINT=${ENDPOINT:-https://s3.amazonaws.com}

use_archive() { export RESTIC_REPOSITORY="s3:${ENDPOINT%/}/$BUCKET/$ARCHIVE"; }

# open_archive [STATUS] returns 1 if $ARCHIVE is not there, or if restic exits with that status. Left to itself, restic tries a dead
# server for a quarter of an hour.
open_archive() {
  use_archive
  try timeout "${PATIENCE:-45}" restic cat config --no-lock >/dev/null && return
  [ "$STATUS" != 10 ] && [ "$STATUS" != "${1:-}" ] || return 1
  [ "$STATUS" != 124 ] && [ "$STATUS" -lt 128 ] || echo timeout >>"$WORK/errors"
  blame
}

# list_complete writes the snapshots that lack no file to $WORK/complete, oldest first, with their times in whole seconds.
list_complete() {
  try restic snapshots --no-lock --json >"$WORK/snapshots" || blame
  jq '[sort_by(.time)[] | select((.tags // []) | index("incomplete") | not) | .time = .time[:19] + "Z"]' "$WORK/snapshots" >"$WORK/complete"
}
