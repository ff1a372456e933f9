# shellcheck shell=sh
# Finds the newest folder at the top of the bucket that matches $PATTERN and has a backup. Any error fails the script, so that a
# bucket which cannot be read is never taken for an empty one.
export RCLONE_CONFIG=/dev/null RCLONE_RETRIES=1 RCLONE_LOW_LEVEL_RETRIES=2 RCLONE_CONTIMEOUT=15s RCLONE_TIMEOUT=1m
export RCLONE_S3_ACCESS_KEY_ID="$AWS_ACCESS_KEY_ID" RCLONE_S3_SECRET_ACCESS_KEY="$AWS_SECRET_ACCESS_KEY"
export RCLONE_S3_ENDPOINT="${ENDPOINT:-}" RCLONE_S3_REGION="${REGION:-}" RCLONE_S3_NO_CHECK_BUCKET=true RCLONE_S3_PROVIDER=Other
[ -n "${ENDPOINT:-}" ] || RCLONE_S3_PROVIDER=AWS

s3() { try rclone "$@" || blame; }

has_backup() {
  if [ "$LAYOUT" = restic ]; then
    s3 lsf --files-only ":s3:$BUCKET/$1/snapshots/" >"$WORK/found"
    [ -s "$WORK/found" ]
  else
    s3 lsf --dirs-only ":s3:$BUCKET/$1/base/" >"$WORK/found"
    [ -s "$WORK/found" ] || return 1
    s3 cat --include '/*/backup.info' ":s3:$BUCKET/$1/base/" >"$WORK/found"
    grep -qx status=DONE "$WORK/found"
  fi
}

s3 lsf --dirs-only --dir-slash=false ":s3:$BUCKET" >"$WORK/folders"
archive=
for folder in $(grep -Ex "$PATTERN" "$WORK/folders" | sort -r); do
  if has_backup "$folder"; then
    archive=$folder
    break
  fi
done

# A server that says 200 to everything also has no folders. A real bucket lists what was just written to it.
if [ -z "$archive" ]; then
  probe=allotment-probe-$(od -An -N8 -tx1 /dev/urandom | tr -d ' ')
  echo >"$WORK/$probe"
  s3 copyto --s3-no-head --no-check-dest "$WORK/$probe" ":s3:$BUCKET/$probe"
  s3 lsf --files-only --include "/$probe" ":s3:$BUCKET" >"$WORK/found"
  [ -s "$WORK/found" ] || fail not-s3
  try rclone deletefile ":s3:$BUCKET/$probe" || true
fi

echo "The newest archive with a backup: ${archive:-none}."
printf %s "$archive" >"$WORK/archive"
printf '{"archive": "%s"}' "$archive" >"$MESSAGE_FILE"
