# shellcheck shell=sh
# Answers with the last complete snapshot of $ARCHIVE, or of the archive that the container before has found, up to $NOT_AFTER.
ARCHIVE=${ARCHIVE:-$(cat "$WORK/archive")}
if [ -z "$ARCHIVE" ]; then
  echo '{}' >"$MESSAGE_FILE"
  exit
fi

open_archive || fail no-archive
list_complete
[ "$(jq length "$WORK/complete")" != 0 ] || [ "$(jq length "$WORK/snapshots")" = 0 ] || fail incomplete
jq --arg latest "${NOT_AFTER:-9999}" 'map(select(.time <= $latest)) | last // empty' "$WORK/complete" >"$WORK/chosen"
[ -s "$WORK/chosen" ] || fail no-snapshot

try restic dump --no-lock "$(jq -r .id "$WORK/chosen")" "$VALUES/sealed" >"$WORK/sealed" || blame
jq -r '"Chose the backup \(.short_id) of \(.time)."' "$WORK/chosen"
jq -c --arg archive "$ARCHIVE" --arg files "$FILES" --rawfile sealed "$WORK/sealed" \
  '{archive: $archive, snapshot: .id, time, files: any(.paths[]; . == $files), sealed: $sealed}' "$WORK/chosen" >"$MESSAGE_FILE"
