# shellcheck shell=sh
# Answers with the last complete snapshot up to $NOT_AFTER: of $ARCHIVE, or of all the archives that the container before has found.
archives=${ARCHIVE:-$(cat "$WORK/archives")}
if [ -z "$archives" ]; then
  echo '{}' >"$MESSAGE_FILE"
  exit
fi

# The archive that was started last comes first, and has to open. An earlier one may have an earlier key.
: >"$WORK/candidates"
lacking=
for ARCHIVE in $archives; do
  if [ -s "$WORK/candidates" ]; then
    open_archive 12 || continue
  else
    open_archive || fail no-archive
  fi
  list_complete
  [ "$(jq length "$WORK/complete")" != 0 ] || [ "$(jq length "$WORK/snapshots")" = 0 ] || lacking=incomplete
  jq --arg archive "$ARCHIVE" --arg latest "${NOT_AFTER:-9999}" \
    'map(select(.time <= $latest)) | last // empty | .archive = $archive' "$WORK/complete" >>"$WORK/candidates"
done
[ -s "$WORK/candidates" ] || fail "${lacking:-no-snapshot}"
jq --slurp 'max_by([.time, .archive])' "$WORK/candidates" >"$WORK/chosen"
jq -r '"Chose the backup \(.short_id) of \(.time) in \(.archive)."' "$WORK/chosen"

ARCHIVE=$(jq -r .archive "$WORK/chosen")
use_archive
try restic dump --no-lock "$(jq -r .id "$WORK/chosen")" "$VALUES/sealed" >"$WORK/sealed" || blame
jq -c --arg files "$FILES" --rawfile sealed "$WORK/sealed" \
  '{archive, snapshot: .id, time, files: any(.paths[]; . == $files), sealed: $sealed}' "$WORK/chosen" >"$MESSAGE_FILE"
