# shellcheck shell=sh
# Takes one backup of $VALUES and, with $HAS_FILES, of $FILES. Then it removes the backups that have expired.
open_archive || try restic init || open_archive || blame
try restic unlock || blame

printf %s "$PLAIN" >"$VALUES/values.json"
printf %s "$SEALED" >"$VALUES/sealed"
set -- "$VALUES"
[ -z "${HAS_FILES:-}" ] || set -- "$@" "$FILES" --exclude "$FILES/lost+found"
[ -z "${SKIP:-}" ] || set -- "$@" --exclude "$SKIP"

# restic compares with the last backup of the same host, and each pod has a name of its own. It saves a snapshot even if some files
# cannot be read, so each is called incomplete until it is known not to be.
if ! try restic backup --json --quiet --host allotment --tag incomplete --retry-lock 10m "$@" >"$WORK/summary"; then
  [ "$STATUS" = 3 ] || blame
  fail unreadable
fi
id=$(jq -r 'select(.message_type == "summary").snapshot_id' "$WORK/summary")
try restic tag --quiet --retry-lock 10m --remove incomplete "$id" || blame
jq -r 'select(.message_type == "summary") |
  "Backed up \(.total_files_processed) files of \(.total_bytes_processed) bytes, and sent \(.data_added_packed) bytes."' "$WORK/summary"

# The days count back from the newest backup, which is therefore never removed. Pruning needs the archive to itself, or else is left
# to the next run.
try restic forget --quiet --group-by '' --keep-within "${DAYS}d" --prune || [ "$STATUS" = 11 ] || blame

list_complete
jq -ce --arg archive "$ARCHIVE" --arg id "$id" \
  '{archive: $archive, time: (.[] | select(.original == $id).time), earliest: .[0].time}' "$WORK/complete" >"$MESSAGE_FILE"
