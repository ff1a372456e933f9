# Values to draw for each field of each kind. A spec that the API server refuses is drawn again.
# References are to the other resources here, and to the objects in cluster.yaml.
App:
  name: shop
  start: {image: "registry.example.com/shop:1"}
  fields:
    image: ["registry.example.com/shop:1", "registry.example.com/shop:2"]
    source:
    - {git: "https://git.example.com/shop"}
    - {git: "https://git.example.com/shop", commit: abcdefabcdefabcdefabcdefabcdefabcdefabcd, dockerfile: Dockerfile}
    - {git: "https://git.example.com/shop", branch: next, folder: "$(a)", env: [{name: A, fromSecret: {name: extra, key: a}}]}
    type: [Web, Private, Worker, Cron, Static]
    static: [{folder: dist, fallback: /index.html}]
    command: [[serve], [sh, -c, 'echo "$(HOME)" ${xr.metadata.name}']]
    args: [[--quiet], ["", "a: {b}", "é\n"]]
    imagePullSecrets: [[{name: extra}]]
    port: [80, 3000]
    plan: [small, medium, large]
    replicas: [0, 1, 3]
    autoscaling: [{maxReplicas: 4}, {minReplicas: 2, maxReplicas: 9, memoryPercent: 70}]
    schedule: ["0 3 * * *", "*/5 * * * 1-5"]
    timeZone: [Europe/Lisbon]
    healthCheck: [{}, {path: /healthz}]
    domains: [[shop.example.com], [shop.example.com, www.example.org], ["*.shop.example.com", a.shop.example.com]]
    paths: [[/api], [/, /admin]]
    protocol: [HTTP, GRPC]
    env:
    - [{name: MODE, value: ""}]
    - [{name: TOKEN, generate: true}]
    - [{name: TOKEN, generate: true}, {name: SALT, generate: true}, {name: A, fromSecret: {name: extra, key: a}}]
    - [{name: B, fromConfigMap: {name: extra, key: b}}, {name: PGPASSWORD, from: {kind: Database, name: orders, key: password}}]
    envFrom: [[{secret: extra}], [{configMap: extra}, {secret: extra}]]
    files: [[{mountPath: /etc/shop, configMap: extra}], [{mountPath: /run/keys, secret: extra}], [{mountPath: /etc/a, content: "${a}\n"}]]
    uses:
    - [{kind: Database, name: orders}]
    - [{kind: Bucket, name: files, prefix: MEDIA_}, {kind: Cache, name: sessions}]
    - [{kind: Database, name: orders}, {kind: Bucket, name: files}, {kind: Cache, name: sessions}, {kind: Queue, name: jobs}]
    preDeploy: [{command: [migrate]}, {command: [migrate, up], timeout: 30m}]
    disk:
    - {mountPath: /data}
    - {mountPath: /data, size: 20Gi, backup: {bucket: files, keySecret: vault-bucket, request: now}}
    - {mountPath: /srv, size: 1Ti, backup: {bucket: vault, keySecret: vault-bucket, recover: true}}
    - {mountPath: /data, backup: {bucket: vault, keySecret: vault-bucket, recover: true}, restore: {request: one}}
    backup: [{bucket: vault, keySecret: vault-bucket}, {bucket: files, keySecret: vault-bucket, recover: true}]
    runAsUser: [1, 65532]
    runAsGroup: [0, 2000]
    ports: [[{name: admin, port: 9000}], [{name: admin, port: 25}, {name: debug, port: 9000}]]
    processes:
    - [{name: worker, command: [work], replicas: 2}]
    - [{name: worker, schedule: "0 3 * * *"}, {name: stream, port: 4000, autoscaling: {maxReplicas: 3}}]
    - [{name: worker, healthCheck: {command: [ping]}}, {name: stream, port: 4000, paths: [/stream]}]
    sidecars: [[{name: proxy, image: "proxy:1", env: [{name: KEY, generate: true}, {name: URL, template: "a:$(KEY)"}]}]]
    scratch: [[/tmp]]
    stopTimeout: [1s, 1h]
    timeout: [5m]
    restart: [monday, tuesday]
    suspended: [true, false]
    deletionPolicy: [Retain, Delete]
Bucket:
  name: files
  fields:
    storage: [10Gi, 20Gi, 1Ti]
    plan: [small, large]
    class: [builtin]
    public: [true, false]
    corsOrigins: [["https://shop.example.com"]]
    backup: [{bucket: vault, keySecret: vault-bucket}, {bucket: vault, keySecret: vault-bucket, recover: true, request: now}]
    restore: [] # is read at creation only
    credentialsVersion: [1, 2, 7]
    deletionPolicy: [Retain, Delete]
Cache:
  name: sessions
  fields:
    plan: [small, medium]
    class: [builtin]
    eviction: [allkeys-lru, noeviction]
    storage: [10Gi, 20Gi]
    credentialsVersion: [1, 2, 7]
    deletionPolicy: [Retain, Delete]
DNSRecord:
  name: docs
  start: {targets: [192.0.2.1]}
  fields:
    host: [www, "*.preview", _dmarc.mail]
    type: [A, CNAME, TXT]
    targets: [[192.0.2.1, 192.0.2.2], [pages.example.net], ["${generated.password}"]]
    ttl: [30, 86400]
Database:
  name: orders
  fields:
    class: [builtin]
    version: [17, 18]
    plan: [small, medium]
    storage: [10Gi, 20Gi, 1Ti]
    instances: [1, 2, 3]
    pooler: [{}, {mode: Session, instances: 2}]
    users: [[{name: reports, access: ReadOnly}], [{name: reports, access: ReadWrite}, {name: batch_jobs, access: ReadOnly}]]
    databases: [[queue], [queue, cable]]
    extensions: [[citext], [pg_stat_statements, vector]]
    parameters: [{work_mem: 8MB}, {max_connections: "300", jit: "off"}]
    backup: [{bucket: files}, {bucket: files, schedule: "30 1 * * *", retentionDays: 7, request: now}, {bucket: vault, recover: true}]
    restore: [] # needs an archive that exists
    import: [] # is read at creation only
    adopt: [] # is too
    credentialsVersion: [1, 2, 7]
    suspended: [true, false]
    deletionPolicy: [Retain, Delete]
Queue:
  name: jobs
  fields:
    plan: [small, medium]
    storage: [10Gi, 20Gi]
    sync: [Always, Periodic]
    credentialsVersion: [1, 2, 7]
    deletionPolicy: [Retain, Delete]
