# shellcheck shell=sh
# Makes $FILES the same as they are in $SNAPSHOT. It can be run again after it was cut short.
open_archive || fail no-archive

# A Bucket keeps each object's type and checksum in extended attributes. Those outside "user" are not this user's to set.
try restic restore --no-lock "$SNAPSHOT:$FILES" --target "$FILES" --delete --sparse --verify --exclude /lost+found --include-xattr 'user.*' || blame
if [ -n "${MOVE_FROM:-}" ] && [ -e "$FILES/$MOVE_FROM" ]; then
  [ ! -e "$FILES/$MOVE_TO" ] || mv "$FILES/$MOVE_TO" "$FILES/$MOVE_TO-before-restore"
  mv "$FILES/$MOVE_FROM" "$FILES/$MOVE_TO"
fi
echo '{}' >"$MESSAGE_FILE"
