#!/usr/bin/env bash
# capture-release.sh COMMIT runs a release's examples with that release's own code, and stores what they leave for test/compat.
set -euo pipefail
commit=${1:?usage: capture-release.sh COMMIT}
cd "$(dirname "$0")/.."
export CGO_ENABLED=0 GOFLAGS='-buildvcs=false -trimpath'
release=$(mktemp -d)
trap 'rm -rf "$release"' EXIT

hack/unpack-commit.sh "$commit" "$release"
rm -rf "$release/test/compat"
cp -R test/compat "$release/test/"
go -C "$release" run ./test/compat/capture "$PWD/test/compat/testdata/$commit.json.gz"
