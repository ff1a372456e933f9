#!/usr/bin/env bash
# unpack-commit.sh COMMIT DIR writes the files of one of this repository's commits to DIR.
set -euo pipefail
commit=${1:?usage: unpack-commit.sh COMMIT DIR} dir=${2:?usage: unpack-commit.sh COMMIT DIR}
root=$(dirname "$0")/..

if ! git -C "$root" rev-parse --quiet --verify "$commit^{commit}" >/dev/null; then
  echo "The commit $commit is not here. This needs a git clone with its history: in a shallow one, run git fetch --unshallow." >&2
  exit 1
fi
mkdir -p "$dir"
git -C "$root" archive "$commit" | tar -x -C "$dir"
