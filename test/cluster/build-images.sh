#!/usr/bin/env bash
# Makes the images that builds from Git and static sites need. builds.sh loads them.
set -euo pipefail
. "$(dirname "$0")/env.sh"
. "$HERE/archive.sh"
out=$LAB/images/builds
roots=$LAB/rootfs/builds
umask 022
mkdir -p "$out" "$LAB/forge"

# The images trust this certificate, so it lasts as long as they do.
[[ -f $LAB/forge/tls.crt ]] || openssl req -x509 -newkey rsa:2048 -nodes -days 3650 -subj /CN=forge \
  -addext "subjectAltName=IP:$NODE_IP" -keyout "$LAB/forge/tls.key" -out "$LAB/forge/tls.crt" 2>/dev/null

checksum=$(cd "$HERE" && find ../software/{buildpack,node} build-images.sh "$LAB/forge/tls.crt" -type f -print0 |
  sort -z | xargs -0 sha256sum | sha256sum)
[[ $(cat "$roots.checksum" 2>/dev/null) == "$checksum" ]] && exit
rm -rf "$roots" "$roots.checksum"

# base ROOTFS starts a root file system that holds BusyBox and trusts the forge.
base() {
  shell "$1"
  mkdir "$1/usr/bin" && ln -s /bin/busybox "$1/usr/bin/env"
  install -D -m 644 "$LAB/forge/tls.crt" "$1/etc/ssl/certs/ca-certificates.crt"
}

root=$roots/git
base "$root" && mkdir -p "$root"/{git,usr/share/git-core/templates}
borrow "$root" /usr/bin/git /usr/lib/git-core/git-{remote-http,sh-i18n--envsubst}
cp /usr/lib/git-core/git-{submodule,sh-setup,sh-i18n} "$root/usr/lib/git-core/"
ln -s git-remote-http "$root/usr/lib/git-core/git-remote-https"
archive "$root" "$out/git.tar" '{"lab.test/git:1": {"Entrypoint": ["git"], "WorkingDir": "/git"}}'

root=$roots/buildkit
base "$root"
borrow "$root" /usr/sbin/runc && mv "$root/usr/sbin/runc" "$root/usr/bin/"
cp "$LAB"/bin/{buildkitd,buildctl} "$root/usr/bin/"
archive "$root" "$out/buildkit.tar" '{"lab.test/buildkit:1": {"Entrypoint": ["buildkitd"]}}'

# As in the official image, the program has a file capability, and so cannot start in a container that has dropped it.
root=$roots/caddy
base "$root"
cp "$LAB/bin/caddy" "$root/usr/bin/" && setcap cap_net_bind_service=+ep "$root/usr/bin/caddy"
cp /etc/mime.types "$root/etc/"
TAR_OPTIONS='--xattrs --xattrs-include=security.capability' archive "$root" "$out/caddy.tar" '{"lab.test/caddy:2": {"Cmd": ["caddy"]}}'

# The run image is also the builder's first layer, and a base for Dockerfiles.
root=$roots/run
base "$root" && mkdir -p "$root"/opt/node/{bin,lib/node_modules,modules} "$root/home/cnb"
borrow "$root" /bin/bash
libraries "$LAB/node/bin/node" | while read -r library; do
  if [[ $library == "$LAB"/* ]]; then cp "$library" "$root/opt/node/lib/"; else cp --parents "$library" "$root"; fi
done
cp -a "$LAB"/node/bin/{node,npm} "$root/opt/node/bin/"
cp -r "$LAB/node/lib/node_modules/npm" "$root/opt/node/lib/node_modules/"
cp -r "$LAB"/rootfs/software-layers/node/srv/node_modules/{pg*,postgres-*,split2,xtend} "$root/opt/node/modules/"
printf 'root:x:0:0::/:/bin/sh\ncnb:x:1000:1000::/home/cnb:/bin/sh\n' >"$root/etc/passwd"
printf 'root:x:0:\ncnb:x:1000:\n' >"$root/etc/group"
chown 1000:1000 "$root/home/cnb"

cnb=$roots/builder/cnb
mkdir -p "$cnb"/{lifecycle,buildpacks/lab_node}
cp "$LAB"/bin/{lifecycle,launcher} "$cnb/lifecycle/"
for phase in analyzer detector restorer builder exporter; do ln -s lifecycle "$cnb/lifecycle/$phase"; done
cp -r "$HERE/../software/buildpack" "$cnb/buildpacks/lab_node/1.0.0"
printf '[[order]]\n[[order.group]]\nid = "lab/node"\nversion = "1.0.0"\n' >"$cnb/order.toml"
printf '[[images]]\nimage = "%s"\n' "$FORGE/apps/public/run:1" >"$cnb/run.toml"
chmod -R a+rX "$root" "$cnb"

archive "$root" "$out/node.tar" "$(jq -n --arg public "$FORGE/apps/public" --arg builder "$roots/builder" '
  def cnb(more): {User: "1000:1000", Env: (["PATH=/usr/bin:/bin", "CNB_USER_ID=1000", "CNB_GROUP_ID=1000"] + more)};
  {"lab.test/builder:1": (cnb(["CNB_REGISTRY_AUTH_KEYCHAIN_SKIP_" + ("AMAZON", "AZURE") + "=true"]) + {Layers: [$builder]}),
   "\($public)/run:1": cnb([]),
   "\($public)/node:1": {Env: ["PATH=/opt/node/bin:/usr/bin:/bin", "NODE_PATH=/opt/node/modules"]}}')"
echo "$checksum" >"$roots.checksum"
