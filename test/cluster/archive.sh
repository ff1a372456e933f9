# shellcheck shell=bash
# Sourced by the scripts that make images.
mkdir -p "$LAB/images" "$LAB/rootfs"

# archive ROOTFS OUT.tar '{"TAG": CONFIG, ...}' writes images as a docker archive. Each has ROOTFS as its first layer, and above it
# the folders in its CONFIG's "Layers". A layer is stored once, however many images have it.
archive() {
  local work images folder digest digests={} i
  work=$(mktemp -d)
  images=$(jq --arg root "$1" 'map_values(.Layers = [$root] + .Layers)' <<<"$3")
  while read -r folder; do
    digest=$(tar -C "$folder" -c . | tee "$work/layer" | sha256sum)
    mv "$work/layer" "$work/${digest%% *}.tar"
    digests=$(jq --arg folder "$folder" --arg digest "${digest%% *}" '.[$folder] = $digest' <<<"$digests")
  done < <(jq -r 'map(.Layers[]) | unique[]' <<<"$images")
  images=$(jq --argjson digests "$digests" 'map_values(.Layers |= map($digests[.])) | to_entries' <<<"$images")
  for i in $(jq 'range(length)' <<<"$images"); do
    jq --argjson i "$i" '.[$i].value | {architecture: "amd64", os: "linux",
      config: ({Env: ["PATH=/usr/local/bin:/usr/bin:/bin"]} + del(.Layers)),
      rootfs: {type: "layers", diff_ids: .Layers | map("sha256:" + .)}}' <<<"$images" >"$work/$i.json"
  done
  jq 'to_entries | map({Config: "\(.key).json", RepoTags: [.value.key], Layers: .value.value.Layers | map(. + ".tar")})' \
    <<<"$images" >"$work/manifest.json"
  # An archive that exists is taken to be whole.
  (cd "$work" && tar -cf "$2.part" -- *)
  mv "$2.part" "$2"
  rm -r "$work"
}

# shell ROOTFS starts a root file system that holds BusyBox.
shell() {
  rm -rf "$1" && mkdir -p "$1"/{bin,etc,usr/local/bin} && mkdir -m 1777 "$1/tmp"
  cp /bin/busybox "$1/bin/"
  for applet in $(busybox --list); do [[ $applet == busybox ]] || ln -s busybox "$1/bin/$applet"; done
}

# libraries PROGRAM... prints the shared libraries that programs load.
libraries() { ldd "$@" | grep -oP '\s\K/\S+(?= \(0x)' | xargs realpath --no-symlinks | sort -u; }

# borrow ROOTFS PROGRAM... copies programs of this machine, with their libraries, to the same paths.
borrow() { { printf '%s\n' "${@:2}" && libraries "${@:2}"; } | xargs cp --parents --dereference --remove-destination -t "$1"; }

# mirror prints where this machine gets Debian's packages.
mirror() {
  # shellcheck disable=SC2016 # apt expands it
  apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sort -u | sed -n 1p
}
