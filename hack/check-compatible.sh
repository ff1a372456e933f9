#!/usr/bin/env bash
# Fails if the working tree breaks the exported Go API or a schema of any commit in hack/releases.txt.
set -euo pipefail
cd "$(dirname "$0")/.."
# With -trimpath the build cache serves a package wherever it is unpacked. These are the Makefile's values.
export CGO_ENABLED=0 GOFLAGS='-buildvcs=false -trimpath'
releases=$(mktemp -d)
trap 'rm -rf "$releases"' EXIT

for commit in $(<hack/releases.txt); do
  hack/unpack-commit.sh "$commit" "$releases/$commit"
done
go -C hack/compat run . "$PWD/hack/compat/accepted.txt" "$PWD" "$releases"/*
