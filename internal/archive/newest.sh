# shellcheck shell=sh
# Finds the folders at the top of the bucket that match $PATTERN and have a backup. Any error fails the script, so that a bucket
# which cannot be read is never taken for an empty one.
export RCLONE_CONFIG=/dev/null RCLONE_RETRIES=1 RCLONE_LOW_LEVEL_RETRIES=2 RCLONE_CONTIMEOUT=15s RCLONE_TIMEOUT=1m
export RCLONE_S3_ACCESS_KEY_ID="$AWS_ACCESS_KEY_ID" RCLONE_S3_SECRET_ACCESS_KEY="$AWS_SECRET_ACCESS_KEY"
export RCLONE_S3_ENDPOINT="${ENDPOINT:-}" RCLONE_S3_REGION="${REGION:-}" RCLONE_S3_NO_CHECK_BUCKET=true RCLONE_S3_PROVIDER=Other
[ -n "${ENDPOINT:-}" ] || RCLONE_S3_PROVIDER=AWS

s3() { try rclone "$@" || blame; }

# last_base_backup ARCHIVE prints the ID, which is a time, of Barman's last complete backup in an archive.
last_base_backup() {
  s3 lsf --dirs-only --dir-slash=false ":s3:$BUCKET/$1/base/" >"$WORK/found"
  ids=$(grep -Ex '[0-9]{8}T[0-9]{6}' "$WORK/found" | sort -r)
  for id in $ids; do
    s3 cat --max-depth 1 --include /backup.info ":s3:$BUCKET/$1/base/$id/" >"$WORK/info"
    if grep -qx status=DONE "$WORK/info"; then
      echo "$id $1"
      break
    fi
  done
}

# The archive that was started last need not have the last backup: a practice run on another cluster leaves one behind. The times of
# restic's backups are encrypted, so all of its archives that have any are left to the next container.
s3 lsf --dirs-only --dir-slash=false ":s3:$BUCKET" >"$WORK/folders"
: >"$WORK/backups"
folders=$(grep -Ex "$PATTERN" "$WORK/folders" | sort)
for folder in $folders; do
  if [ "$LAYOUT" = barman ]; then
    last_base_backup "$folder" >>"$WORK/backups"
  else
    s3 lsf --files-only ":s3:$BUCKET/$folder/snapshots/" >"$WORK/found"
    [ ! -s "$WORK/found" ] || echo "- $folder" >>"$WORK/backups"
  fi
done
sort -r "$WORK/backups" | cut -d ' ' -f 2 >"$WORK/archives"
archive=$(head -n 1 "$WORK/archives")

# A server that says 200 to everything also has no folders. A real bucket lists what was just written to it.
if [ -z "$archive" ]; then
  probe=allotment-probe-$(od -An -N8 -tx1 /dev/urandom | tr -d ' ')
  echo >"$WORK/$probe"
  s3 copyto --s3-no-head --no-check-dest "$WORK/$probe" ":s3:$BUCKET/$probe"
  s3 lsf --files-only --include "/$probe" ":s3:$BUCKET" >"$WORK/found"
  [ -s "$WORK/found" ] || fail not-s3
  try rclone deletefile ":s3:$BUCKET/$probe" || true
fi

echo "Archives that have a backup: $(wc -l <"$WORK/archives")."
printf '{"archive": "%s"}' "$archive" >"$MESSAGE_FILE"
