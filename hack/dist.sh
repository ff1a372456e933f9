#!/usr/bin/env bash
# dist.sh VERSION [OS/ARCH...] writes archives of the allotment command, and their checksums, to dist/.
set -euo pipefail
version=${1:?usage: dist.sh VERSION [OS/ARCH...]}
shift
(($#)) || set -- {linux,darwin}/{amd64,arm64} windows/amd64
cd "$(dirname "$0")/.."

for platform; do
  os=${platform%/*} arch=${platform#*/}
  name=allotment_${version}_${os}_$arch
  mkdir -p "dist/$name"
  CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath -ldflags "-s -w -X main.version=$version" -o "dist/$name/" ./fn/cmd/allotment
  cp -r LICENSE README.md schemas "dist/$name"
  if [[ $os == windows ]]; then
    (cd dist && zip -qr "$name.zip" "$name")
  else
    tar -C dist -czf "dist/$name.tar.gz" "$name"
  fi
  rm -r "dist/$name"
done
cd dist
shasum -a 256 "allotment_${version}_"* >checksums.txt
