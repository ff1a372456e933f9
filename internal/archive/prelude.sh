# shellcheck shell=sh
set -eu
export HOME="$WORK" TMPDIR="$WORK" TZ=UTC LC_ALL=C

# fail FAULT ends the script with one of the words in answer.go.
fail() {
  printf '{"fault": "%s"}' "$1" >"$MESSAGE_FILE"
  exit 1
}

# try COMMAND... runs a command, keeps its errors for blame, and leaves its exit code in $STATUS too. It passes on SIGTERM,
# which the shell would ignore as process 1.
try() {
  "$@" 2>"$WORK/errors" &
  child=$!
  trap 'kill "$child"; wait "$child"; exit 143' TERM
  STATUS=0
  wait "$child" || STATUS=$?
  cat "$WORK/errors" >&2
  return "$STATUS"
}

# blame fails with the cause of the last command's errors.
blame() {
  case $(cat "$WORK/errors") in
  *"wrong password"*) fail wrong-key ;;
  *"already locked"*) fail locked ;;
  *[Nn]"o space left"* | *QuotaExceeded*) fail full ;;
  *x509:*) fail certificate ;;
  *InvalidAccessKeyId* | *SignatureDoesNotMatch* | *AccessDenied* | *"Access Denied"* | *"Access Key I"[Dd]* | *"signature we calculated"*) fail denied ;;
  *NoSuchBucket* | *"directory not found"* | *"bucket does not exist"*) fail no-bucket ;;
  *"dial tcp"* | *timeout* | *"connection reset"* | *"StatusCode: 50"[234]* | *"Bad Gateway"* | *"Service Unavailable"*) fail unreachable ;;
  *) fail unknown ;;
  esac
}

if [ -n "${AUTHORITY:-}" ]; then
  printf '%s\n' "$AUTHORITY" >"$WORK/ca.crt"
  export RCLONE_CA_CERT="$WORK/ca.crt" RESTIC_CACERT="$WORK/ca.crt"
fi
