# Allotment's settings on the test cluster: its stand-in images, and plans that let two cores hold many pods.
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: allotment
data:
  domain: apps.lab.test
  images:
    postgres: {"17": "lab.test/postgresql:17", "18": "lab.test/postgresql:18"}
    pgbouncer: lab.test/pgbouncer:1
    valkey: lab.test/valkey:8
    s3: lab.test/versitygw:1
    curl: lab.test/valkey:8 # It is Debian, with curl.
    git: lab.test/git:1
    buildctl: lab.test/buildkit:1
    caddy: lab.test/caddy:2
    restic: lab.test/restic:1
    rclone: lab.test/rclone:1
  build:
    registry: 10.99.0.1:5443/apps
    builder: {image: "lab.test/builder:1", user: 1000, group: 1000}
    buildKit: tcp://buildkitd.allotment-buildkit:1234
    plan: {cpu: 5m, memory: 1Gi}
  plans:
    App: &plans
      small: {cpu: 5m}
      medium: {cpu: 10m}
      large: {cpu: 15m}
    Bucket: *plans
    Cache: *plans
    Database: *plans
    Queue:
      small: {cpu: 5m, memory: 256Mi}
  blueprints:
    Queue: {image: "lab.test/nats:2"}
    # The cluster has external-dns's CRD and no controller.
    DNSRecord: {waitForExternalDNS: false}
    # The kind that docs/blueprints.md adds.
    Page: {image: "lab.test/busybox:1"}
