# shellcheck shell=sh
# Takes one backup of $VALUES and, with $HAS_FILES, of $FILES. Then it removes the backups that have expired.
open_archive || try restic init || open_archive || blame
try restic unlock || blame

printf %s "$PLAIN" >"$VALUES/values.json"
printf %s "$SEALED" >"$VALUES/sealed"
set -- "$VALUES"
[ -z "${HAS_FILES:-}" ] || set -- "$@" "$FILES" --exclude "$FILES/lost+found"
[ -z "${SKIP:-}" ] || set -- "$@" --exclude "$SKIP"

# restic compares with the last backup of the same host, and each pod has a name of its own.
if ! try restic backup --json --quiet --host allotment --retry-lock 10m "$@" >"$WORK/summary"; then
  [ "$status" = 3 ] || blame
  # restic has saved the files that it could read. They are kept, but must not pass for a backup.
  try restic tag --retry-lock 10m --add incomplete "$(jq -r 'select(.message_type == "summary").snapshot_id' "$WORK/summary")" || blame
  fail unreadable
fi
jq -r 'select(.message_type == "summary") |
  "Backed up \(.total_files_processed) files of \(.total_bytes_processed) bytes, and sent \(.data_added_packed) bytes."' "$WORK/summary"

# The days count back from the newest backup, which is therefore never removed. Pruning needs the archive to itself, or else is left
# to the next run.
try restic forget --quiet --group-by '' --keep-within "${DAYS}d" --prune || [ "$status" = 11 ] || blame

list_complete
jq -c --arg archive "$ARCHIVE" --slurpfile summary "$WORK/summary" '
  ($summary[] | select(.message_type == "summary").snapshot_id) as $id |
  {archive: $archive, time: (.[] | select(.id == $id).time), earliest: .[0].time}' "$WORK/complete" >"$MESSAGE_FILE"
