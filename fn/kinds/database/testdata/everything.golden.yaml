---
apiVersion: allotment.dev/v1alpha1
kind: Database
metadata:
  creationTimestamp: "2026-03-01T12:00:00Z"
  labels:
    crossplane.io/composite: orders
  name: orders
  namespace: team
  uid: 7b135019-02cf-5b9e-8c0f-892026d336dd
spec:
  backup:
    bucket: vault
    retentionDays: 14
    schedule: 0 3 * * *
  deletionPolicy: Retain
  extensions:
  - pg_trgm
  - pg_stat_statements
  instances: 3
  parameters:
    work_mem: 16MB
  plan: medium
  pooler:
    instances: 1
    mode: Session
  storage: 50Gi
  users:
  - access: ReadOnly
    name: sales_report
  - access: ReadWrite
    name: writer
  version: 17
status:
  backup:
    archive: team.orders.20260301T120000Z.pg17
    earliestRestore: "2026-03-01T12:00:00Z"
    lastSuccess: "2026-03-01T12:00:00Z"
    taken: 65912d1dc00586b9
  binding:
    name: orders-database
  conditions:
  - reason: Available
    status: "True"
    type: Serving
  - message: Changes are being archived, and the last base backup is on schedule.
    reason: Available
    status: "True"
    type: BackedUp
  - reason: ReconcileSuccess
    status: "True"
    type: Synced
  - reason: Available
    status: "True"
    type: Ready
  deletionPolicy: Retain
  holdsData:
  - kind: Cluster
    name: orders-db
    uid: e6d11174-059c-5979-b88d-34b8910e3ceb
  - kind: Secret
    name: orders.database-credentials
  readyInstances: 3
  revision: dc439d6968
  version: 17
---
apiVersion: postgresql.cnpg.io/v1
kind: Backup
metadata:
  annotations:
    allotment.dev/group: allotment.dev
    crossplane.io/composition-resource-name: base-backup-65912d1dc00586b9-1
  labels:
    allotment.dev/kind: Database
    allotment.dev/name: orders
    app.kubernetes.io/component: database
    app.kubernetes.io/instance: orders.database
    app.kubernetes.io/managed-by: allotment
    app.kubernetes.io/name: orders
    crossplane.io/composite: orders
  name: orders-db-65912d1dc00586b9-1
  namespace: team
  ownerReferences:
  - apiVersion: allotment.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Database
    name: orders
    uid: 7b135019-02cf-5b9e-8c0f-892026d336dd
spec:
  cluster:
    name: orders-db
  method: plugin
  pluginConfiguration:
    name: barman-cloud.cloudnative-pg.io
  target: primary
---
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  annotations:
    allotment.dev/archive-namespace-uid: ddd72b82-d1c5-5bb2-8eb9-ee1059821879
    allotment.dev/group: allotment.dev
    allotment.dev/holds: data
    crossplane.io/composition-resource-name: cluster
  labels:
    allotment.dev/kind: Database
    allotment.dev/name: orders
    allotment.dev/retain: "true"
    app.kubernetes.io/component: database
    app.kubernetes.io/instance: orders.database
    app.kubernetes.io/managed-by: allotment
    app.kubernetes.io/name: orders
    crossplane.io/composite: orders
  name: orders-db
  namespace: team
  ownerReferences:
  - apiVersion: v1
    kind: Namespace
    name: team
    uid: ddd72b82-d1c5-5bb2-8eb9-ee1059821879
  - apiVersion: allotment.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Database
    name: orders
    uid: 7b135019-02cf-5b9e-8c0f-892026d336dd
spec:
  affinity:
    enablePodAntiAffinity: true
    nodeSelector:
      pool: data
    podAntiAffinityType: preferred
    topologyKey: kubernetes.io/hostname
  bootstrap:
    initdb:
      dataChecksums: true
      database: app
      encoding: UTF8
      localeCType: C.UTF-8
      localeCollate: C
      owner: app
      secret:
        name: orders.database-credentials
  certificates:
    serverAltDNSNames:
    - orders-db-pooler
    - orders-db-pooler.team
    - orders-db-pooler.team.svc
    - orders-db-pooler.team.svc.cluster.local
    - orders-db-rw.team.svc.cluster.local
    - orders-db-ro.team.svc.cluster.local
  enablePDB: true
  enableSuperuserAccess: false
  env:
  - name: ALLOTMENT_POD_REVISION
    value: cc0978ef15
  imageName: ghcr.io/cloudnative-pg/postgresql:17.12-system-trixie
  inheritedMetadata:
    labels:
      allotment.dev/kind: Database
      allotment.dev/name: orders
  instances: 3
  managed:
    roles:
    - connectionLimit: -1
      ensure: present
      inherit: true
      login: true
      name: app
      passwordSecret:
        name: orders.database-credentials
    - connectionLimit: -1
      ensure: present
      inRoles:
      - pg_read_all_data
      inherit: true
      login: true
      name: sales_report
      passwordSecret:
        name: orders.sales-report.database-password
    - connectionLimit: -1
      ensure: present
      inRoles:
      - pg_read_all_data
      - pg_write_all_data
      inherit: true
      login: true
      name: writer
      passwordSecret:
        name: orders.writer.database-password
    - connectionLimit: -1
      ensure: absent
      inherit: true
      name: allotment_revision_dc439d6968
  plugins:
  - enabled: true
    isWALArchiver: true
    name: barman-cloud.cloudnative-pg.io
    parameters:
      barmanObjectName: orders.database-backup
      serverName: team.orders.20260301T120000Z.pg17
  postgresql:
    parameters:
      archive_timeout: 60s
      effective_cache_size: 1536MB
      maintenance_work_mem: 128MB
      max_connections: "100"
      max_slot_wal_keep_size: 12800MB
      max_wal_size: 6400MB
      min_wal_size: 32MB
      pg_stat_statements.track: top
      shared_buffers: 512MB
      wal_keep_size: 512MB
      work_mem: 16MB
    pg_hba:
    - host all "app","sales_report","writer" all scram-sha-256
    - host all all all reject
    syncReplicaElectionConstraint:
      enabled: false
    synchronous:
      dataDurability: required
      failoverQuorum: true
      method: any
      number: 1
  primaryUpdateMethod: switchover
  replicationSlots:
    highAvailability:
      enabled: false
  resources:
    limits:
      memory: 2Gi
    requests:
      cpu: 500m
      memory: 2Gi
  smartShutdownTimeout: 10
  storage:
    resizeInUseVolumes: true
    size: 50Gi
  topologySpreadConstraints:
  - labelSelector:
      matchLabels:
        cnpg.io/cluster: orders-db
        cnpg.io/podRole: instance
    maxSkew: 1
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: ScheduleAnyway
---
apiVersion: postgresql.cnpg.io/v1
kind: Database
metadata:
  annotations:
    allotment.dev/group: allotment.dev
    allotment.dev/holds: support
    crossplane.io/composition-resource-name: extensions
  labels:
    allotment.dev/kind: Database
    allotment.dev/name: orders
    allotment.dev/retain: "true"
    app.kubernetes.io/component: database
    app.kubernetes.io/instance: orders.database
    app.kubernetes.io/managed-by: allotment
    app.kubernetes.io/name: orders
    crossplane.io/composite: orders
  name: orders-db
  namespace: team
  ownerReferences:
  - apiVersion: v1
    kind: Namespace
    name: team
    uid: ddd72b82-d1c5-5bb2-8eb9-ee1059821879
  - apiVersion: allotment.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Database
    name: orders
    uid: 7b135019-02cf-5b9e-8c0f-892026d336dd
spec:
  cluster:
    name: orders-db
  databaseReclaimPolicy: retain
  extensions:
  - ensure: present
    name: pg_trgm
  name: app
  owner: app
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    allotment.dev/group: allotment.dev
    allotment.dev/holds: support
    crossplane.io/composition-resource-name: network-policy
  labels:
    allotment.dev/kind: Database
    allotment.dev/name: orders
    allotment.dev/retain: "true"
    app.kubernetes.io/component: database
    app.kubernetes.io/instance: orders.database
    app.kubernetes.io/managed-by: allotment
    app.kubernetes.io/name: orders
    crossplane.io/composite: orders
  name: orders-db
  namespace: team
  ownerReferences:
  - apiVersion: v1
    kind: Namespace
    name: team
    uid: ddd72b82-d1c5-5bb2-8eb9-ee1059821879
  - apiVersion: allotment.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Database
    name: orders
    uid: 7b135019-02cf-5b9e-8c0f-892026d336dd
spec:
  ingress:
  - from:
    - podSelector: {}
  - from:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: cnpg-system
      podSelector:
        matchLabels:
          app.kubernetes.io/name: cloudnative-pg
    ports:
    - port: 5432
      protocol: TCP
    - port: 8000
      protocol: TCP
  podSelector:
    matchLabels:
      cnpg.io/cluster: orders-db
  policyTypes:
  - Ingress
---
apiVersion: barmancloud.cnpg.io/v1
kind: ObjectStore
metadata:
  annotations:
    allotment.dev/group: allotment.dev
    allotment.dev/holds: support
    allotment.dev/moves: "0"
    crossplane.io/composition-resource-name: backup-store
  labels:
    allotment.dev/kind: Database
    allotment.dev/name: orders
    allotment.dev/retain: "true"
    app.kubernetes.io/component: database
    app.kubernetes.io/instance: orders.database
    app.kubernetes.io/managed-by: allotment
    app.kubernetes.io/name: orders
    crossplane.io/composite: orders
  name: orders.database-backup
  namespace: team
  ownerReferences:
  - apiVersion: v1
    kind: Namespace
    name: team
    uid: ddd72b82-d1c5-5bb2-8eb9-ee1059821879
  - apiVersion: allotment.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Database
    name: orders
    uid: 7b135019-02cf-5b9e-8c0f-892026d336dd
spec:
  configuration:
    data:
      compression: gzip
      immediateCheckpoint: true
    destinationPath: s3://vault/
    endpointURL: https://s3.example.com
    s3Credentials:
      accessKeyId:
        key: access-key-id
        name: orders.database-backup
      secretAccessKey:
        key: secret-access-key
        name: orders.database-backup
    wal:
      compression: gzip
      maxParallel: 2
  instanceSidecarConfiguration:
    env:
    - name: AWS_REQUEST_CHECKSUM_CALCULATION
      value: when_required
    - name: AWS_RESPONSE_CHECKSUM_VALIDATION
      value: when_required
    resources:
      limits:
        memory: 512Mi
      requests:
        cpu: 10m
        memory: 64Mi
  retentionPolicy: 14d
---
apiVersion: postgresql.cnpg.io/v1
kind: Pooler
metadata:
  annotations:
    allotment.dev/group: allotment.dev
    crossplane.io/composition-resource-name: pooler
  labels:
    allotment.dev/kind: Database
    allotment.dev/name: orders
    app.kubernetes.io/component: database
    app.kubernetes.io/instance: orders.database
    app.kubernetes.io/managed-by: allotment
    app.kubernetes.io/name: orders
    crossplane.io/composite: orders
  name: orders-db-pooler
  namespace: team
  ownerReferences:
  - apiVersion: allotment.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Database
    name: orders
    uid: 7b135019-02cf-5b9e-8c0f-892026d336dd
spec:
  cluster:
    name: orders-db
  instances: 1
  pgbouncer:
    image: ghcr.io/cloudnative-pg/pgbouncer:1.26.1
    parameters:
      default_pool_size: "20"
      max_client_conn: "1000"
      max_prepared_statements: "200"
    poolMode: session
  template:
    metadata:
      labels:
        allotment.dev/kind: Database
        allotment.dev/name: orders
    spec:
      containers:
      - name: pgbouncer
        resources:
          limits:
            memory: 128Mi
          requests:
            cpu: 20m
            memory: 128Mi
      initContainers:
      - name: bootstrap-controller
        resources:
          limits:
            memory: 128Mi
          requests:
            cpu: 20m
            memory: 128Mi
      nodeSelector:
        pool: data
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            cnpg.io/cluster: orders-db
            cnpg.io/podRole: pooler
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
  type: rw
---
apiVersion: postgresql.cnpg.io/v1
kind: ScheduledBackup
metadata:
  annotations:
    allotment.dev/group: allotment.dev
    allotment.dev/holds: support
    crossplane.io/composition-resource-name: schedule
  labels:
    allotment.dev/kind: Database
    allotment.dev/name: orders
    allotment.dev/retain: "true"
    app.kubernetes.io/component: database
    app.kubernetes.io/instance: orders.database
    app.kubernetes.io/managed-by: allotment
    app.kubernetes.io/name: orders
    crossplane.io/composite: orders
  name: orders-db
  namespace: team
  ownerReferences:
  - apiVersion: v1
    kind: Namespace
    name: team
    uid: ddd72b82-d1c5-5bb2-8eb9-ee1059821879
  - apiVersion: allotment.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Database
    name: orders
    uid: 7b135019-02cf-5b9e-8c0f-892026d336dd
spec:
  backupOwnerReference: cluster
  cluster:
    name: orders-db
  method: plugin
  pluginConfiguration:
    name: barman-cloud.cloudnative-pg.io
  schedule: 0 0 3 * * *
  suspend: false
  target: primary
---
apiVersion: v1
data:
  ca.crt: KHRoZSBjZXJ0aWZpY2F0ZSB0aGF0IENsb3VkTmF0aXZlUEcgbWFrZXMp
  database: YXBw
  host: b3JkZXJzLWRiLXJ3LnRlYW0uc3ZjLmNsdXN0ZXIubG9jYWw=
  jdbc-uri: amRiYzpwb3N0Z3Jlc3FsOi8vb3JkZXJzLWRiLXJ3LnRlYW0uc3ZjLmNsdXN0ZXIubG9jYWw6NTQzMi9hcHA/cGFzc3dvcmQ9ZDk4NzdlY2U2ZDM2OGFhYzFhNmY0MTllYzYyN2M3NmIxYmZiMWZhMzdjNDFhMTFlYTQ2YWRkNmE0OGQ4OTQ3NCZzc2xtb2RlPXJlcXVpcmUmdXNlcj1hcHA=
  password: ZDk4NzdlY2U2ZDM2OGFhYzFhNmY0MTllYzYyN2M3NmIxYmZiMWZhMzdjNDFhMTFlYTQ2YWRkNmE0OGQ4OTQ3NA==
  pooled-uri: cG9zdGdyZXNxbDovL2FwcDpkOTg3N2VjZTZkMzY4YWFjMWE2ZjQxOWVjNjI3Yzc2YjFiZmIxZmEzN2M0MWExMWVhNDZhZGQ2YTQ4ZDg5NDc0QG9yZGVycy1kYi1wb29sZXIudGVhbS5zdmMuY2x1c3Rlci5sb2NhbDo1NDMyL2FwcD9zc2xtb2RlPXJlcXVpcmU=
  port: NTQzMg==
  provider: YWxsb3RtZW50
  read-uri: cG9zdGdyZXNxbDovL2FwcDpkOTg3N2VjZTZkMzY4YWFjMWE2ZjQxOWVjNjI3Yzc2YjFiZmIxZmEzN2M0MWExMWVhNDZhZGQ2YTQ4ZDg5NDc0QG9yZGVycy1kYi1yby50ZWFtLnN2Yy5jbHVzdGVyLmxvY2FsOjU0MzIvYXBwP3NzbG1vZGU9cmVxdWlyZQ==
  type: cG9zdGdyZXNxbA==
  uri: cG9zdGdyZXNxbDovL2FwcDpkOTg3N2VjZTZkMzY4YWFjMWE2ZjQxOWVjNjI3Yzc2YjFiZmIxZmEzN2M0MWExMWVhNDZhZGQ2YTQ4ZDg5NDc0QG9yZGVycy1kYi1ydy50ZWFtLnN2Yy5jbHVzdGVyLmxvY2FsOjU0MzIvYXBwP3NzbG1vZGU9cmVxdWlyZQ==
  username: YXBw
kind: Secret
metadata:
  annotations:
    allotment.dev/group: allotment.dev
    crossplane.io/composition-resource-name: binding
  labels:
    allotment.dev/kind: Database
    allotment.dev/name: orders
    app.kubernetes.io/component: database
    app.kubernetes.io/instance: orders.database
    app.kubernetes.io/managed-by: allotment
    app.kubernetes.io/name: orders
    crossplane.io/composite: orders
  name: orders-database
  namespace: team
  ownerReferences:
  - apiVersion: allotment.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Database
    name: orders
    uid: 7b135019-02cf-5b9e-8c0f-892026d336dd
type: servicebinding.io/postgresql
---
apiVersion: v1
data:
  access-key-id: c29tZS1pZA==
  bucket: dmF1bHQ=
  endpoint: aHR0cHM6Ly9zMy5leGFtcGxlLmNvbQ==
  secret-access-key: c29tZS1rZXk=
kind: Secret
metadata:
  annotations:
    allotment.dev/group: allotment.dev
    allotment.dev/holds: support
    crossplane.io/composition-resource-name: backup-keys
  labels:
    allotment.dev/kind: Database
    allotment.dev/name: orders
    allotment.dev/retain: "true"
    app.kubernetes.io/component: database
    app.kubernetes.io/instance: orders.database
    app.kubernetes.io/managed-by: allotment
    app.kubernetes.io/name: orders
    crossplane.io/composite: orders
  name: orders.database-backup
  namespace: team
  ownerReferences:
  - apiVersion: v1
    kind: Namespace
    name: team
    uid: ddd72b82-d1c5-5bb2-8eb9-ee1059821879
  - apiVersion: allotment.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Database
    name: orders
    uid: 7b135019-02cf-5b9e-8c0f-892026d336dd
---
apiVersion: v1
data:
  allotment.checksums: NDM2ZjA4ZDlhYTRjZDlmYwozNWIyMzNjNWM5OTQ4ODdhCmNiYjVmMmY4ODNjNWZjODIKZTRlYTNhZjk5OTBmOWNmZQo=
  password: ZDk4NzdlY2U2ZDM2OGFhYzFhNmY0MTllYzYyN2M3NmIxYmZiMWZhMzdjNDFhMTFlYTQ2YWRkNmE0OGQ4OTQ3NA==
  password-sales_report: NGQyZTU2NmY4ZGRkNzhmMzRjZjQ5MjllZjU0ZjYzNWRhYmEzODQzNjhkOGM4NTQyZGNiOGE5OTQ2OGVmN2RlMw==
  password-writer: MmM4NDBlYzNjMGZkNTgxMjQzY2VhM2U4MjhhMTVjNzBjZTlhN2YzYjU5ZjlhMmFhZTNlYjI4Y2I2NzBmMGU5Nw==
  username: YXBw
kind: Secret
metadata:
  annotations:
    allotment.dev/credentials-version: "0"
    allotment.dev/group: allotment.dev
    allotment.dev/holds: data
    crossplane.io/composition-resource-name: credentials
  labels:
    allotment.dev/kind: Database
    allotment.dev/name: orders
    allotment.dev/retain: "true"
    app.kubernetes.io/component: database
    app.kubernetes.io/instance: orders.database
    app.kubernetes.io/managed-by: allotment
    app.kubernetes.io/name: orders
    cnpg.io/reload: "true"
    crossplane.io/composite: orders
  name: orders.database-credentials
  namespace: team
  ownerReferences:
  - apiVersion: v1
    kind: Namespace
    name: team
    uid: ddd72b82-d1c5-5bb2-8eb9-ee1059821879
  - apiVersion: allotment.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Database
    name: orders
    uid: 7b135019-02cf-5b9e-8c0f-892026d336dd
type: kubernetes.io/basic-auth
---
apiVersion: v1
data:
  ca.crt: KHRoZSBjZXJ0aWZpY2F0ZSB0aGF0IENsb3VkTmF0aXZlUEcgbWFrZXMp
  database: YXBw
  host: b3JkZXJzLWRiLXJ3LnRlYW0uc3ZjLmNsdXN0ZXIubG9jYWw=
  jdbc-uri: amRiYzpwb3N0Z3Jlc3FsOi8vb3JkZXJzLWRiLXJ3LnRlYW0uc3ZjLmNsdXN0ZXIubG9jYWw6NTQzMi9hcHA/cGFzc3dvcmQ9NGQyZTU2NmY4ZGRkNzhmMzRjZjQ5MjllZjU0ZjYzNWRhYmEzODQzNjhkOGM4NTQyZGNiOGE5OTQ2OGVmN2RlMyZzc2xtb2RlPXJlcXVpcmUmdXNlcj1zYWxlc19yZXBvcnQ=
  password: NGQyZTU2NmY4ZGRkNzhmMzRjZjQ5MjllZjU0ZjYzNWRhYmEzODQzNjhkOGM4NTQyZGNiOGE5OTQ2OGVmN2RlMw==
  pooled-uri: cG9zdGdyZXNxbDovL3NhbGVzX3JlcG9ydDo0ZDJlNTY2ZjhkZGQ3OGYzNGNmNDkyOWVmNTRmNjM1ZGFiYTM4NDM2OGQ4Yzg1NDJkY2I4YTk5NDY4ZWY3ZGUzQG9yZGVycy1kYi1wb29sZXIudGVhbS5zdmMuY2x1c3Rlci5sb2NhbDo1NDMyL2FwcD9zc2xtb2RlPXJlcXVpcmU=
  port: NTQzMg==
  provider: YWxsb3RtZW50
  read-uri: cG9zdGdyZXNxbDovL3NhbGVzX3JlcG9ydDo0ZDJlNTY2ZjhkZGQ3OGYzNGNmNDkyOWVmNTRmNjM1ZGFiYTM4NDM2OGQ4Yzg1NDJkY2I4YTk5NDY4ZWY3ZGUzQG9yZGVycy1kYi1yby50ZWFtLnN2Yy5jbHVzdGVyLmxvY2FsOjU0MzIvYXBwP3NzbG1vZGU9cmVxdWlyZQ==
  type: cG9zdGdyZXNxbA==
  uri: cG9zdGdyZXNxbDovL3NhbGVzX3JlcG9ydDo0ZDJlNTY2ZjhkZGQ3OGYzNGNmNDkyOWVmNTRmNjM1ZGFiYTM4NDM2OGQ4Yzg1NDJkY2I4YTk5NDY4ZWY3ZGUzQG9yZGVycy1kYi1ydy50ZWFtLnN2Yy5jbHVzdGVyLmxvY2FsOjU0MzIvYXBwP3NzbG1vZGU9cmVxdWlyZQ==
  username: c2FsZXNfcmVwb3J0
kind: Secret
metadata:
  annotations:
    allotment.dev/group: allotment.dev
    crossplane.io/composition-resource-name: binding-sales_report
  labels:
    allotment.dev/kind: Database
    allotment.dev/name: orders
    app.kubernetes.io/component: database
    app.kubernetes.io/instance: orders.database
    app.kubernetes.io/managed-by: allotment
    app.kubernetes.io/name: orders
    crossplane.io/composite: orders
  name: orders.sales-report-database
  namespace: team
  ownerReferences:
  - apiVersion: allotment.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Database
    name: orders
    uid: 7b135019-02cf-5b9e-8c0f-892026d336dd
type: servicebinding.io/postgresql
---
apiVersion: v1
data:
  password: NGQyZTU2NmY4ZGRkNzhmMzRjZjQ5MjllZjU0ZjYzNWRhYmEzODQzNjhkOGM4NTQyZGNiOGE5OTQ2OGVmN2RlMw==
  username: c2FsZXNfcmVwb3J0
kind: Secret
metadata:
  annotations:
    allotment.dev/group: allotment.dev
    allotment.dev/holds: support
    crossplane.io/composition-resource-name: password-sales_report
  labels:
    allotment.dev/kind: Database
    allotment.dev/name: orders
    allotment.dev/retain: "true"
    app.kubernetes.io/component: database
    app.kubernetes.io/instance: orders.database
    app.kubernetes.io/managed-by: allotment
    app.kubernetes.io/name: orders
    cnpg.io/reload: "true"
    crossplane.io/composite: orders
  name: orders.sales-report.database-password
  namespace: team
  ownerReferences:
  - apiVersion: v1
    kind: Namespace
    name: team
    uid: ddd72b82-d1c5-5bb2-8eb9-ee1059821879
  - apiVersion: allotment.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Database
    name: orders
    uid: 7b135019-02cf-5b9e-8c0f-892026d336dd
type: kubernetes.io/basic-auth
---
apiVersion: v1
data:
  ca.crt: KHRoZSBjZXJ0aWZpY2F0ZSB0aGF0IENsb3VkTmF0aXZlUEcgbWFrZXMp
  database: YXBw
  host: b3JkZXJzLWRiLXJ3LnRlYW0uc3ZjLmNsdXN0ZXIubG9jYWw=
  jdbc-uri: amRiYzpwb3N0Z3Jlc3FsOi8vb3JkZXJzLWRiLXJ3LnRlYW0uc3ZjLmNsdXN0ZXIubG9jYWw6NTQzMi9hcHA/cGFzc3dvcmQ9MmM4NDBlYzNjMGZkNTgxMjQzY2VhM2U4MjhhMTVjNzBjZTlhN2YzYjU5ZjlhMmFhZTNlYjI4Y2I2NzBmMGU5NyZzc2xtb2RlPXJlcXVpcmUmdXNlcj13cml0ZXI=
  password: MmM4NDBlYzNjMGZkNTgxMjQzY2VhM2U4MjhhMTVjNzBjZTlhN2YzYjU5ZjlhMmFhZTNlYjI4Y2I2NzBmMGU5Nw==
  pooled-uri: cG9zdGdyZXNxbDovL3dyaXRlcjoyYzg0MGVjM2MwZmQ1ODEyNDNjZWEzZTgyOGExNWM3MGNlOWE3ZjNiNTlmOWEyYWFlM2ViMjhjYjY3MGYwZTk3QG9yZGVycy1kYi1wb29sZXIudGVhbS5zdmMuY2x1c3Rlci5sb2NhbDo1NDMyL2FwcD9zc2xtb2RlPXJlcXVpcmU=
  port: NTQzMg==
  provider: YWxsb3RtZW50
  read-uri: cG9zdGdyZXNxbDovL3dyaXRlcjoyYzg0MGVjM2MwZmQ1ODEyNDNjZWEzZTgyOGExNWM3MGNlOWE3ZjNiNTlmOWEyYWFlM2ViMjhjYjY3MGYwZTk3QG9yZGVycy1kYi1yby50ZWFtLnN2Yy5jbHVzdGVyLmxvY2FsOjU0MzIvYXBwP3NzbG1vZGU9cmVxdWlyZQ==
  type: cG9zdGdyZXNxbA==
  uri: cG9zdGdyZXNxbDovL3dyaXRlcjoyYzg0MGVjM2MwZmQ1ODEyNDNjZWEzZTgyOGExNWM3MGNlOWE3ZjNiNTlmOWEyYWFlM2ViMjhjYjY3MGYwZTk3QG9yZGVycy1kYi1ydy50ZWFtLnN2Yy5jbHVzdGVyLmxvY2FsOjU0MzIvYXBwP3NzbG1vZGU9cmVxdWlyZQ==
  username: d3JpdGVy
kind: Secret
metadata:
  annotations:
    allotment.dev/group: allotment.dev
    crossplane.io/composition-resource-name: binding-writer
  labels:
    allotment.dev/kind: Database
    allotment.dev/name: orders
    app.kubernetes.io/component: database
    app.kubernetes.io/instance: orders.database
    app.kubernetes.io/managed-by: allotment
    app.kubernetes.io/name: orders
    crossplane.io/composite: orders
  name: orders.writer-database
  namespace: team
  ownerReferences:
  - apiVersion: allotment.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Database
    name: orders
    uid: 7b135019-02cf-5b9e-8c0f-892026d336dd
type: servicebinding.io/postgresql
---
apiVersion: v1
data:
  password: MmM4NDBlYzNjMGZkNTgxMjQzY2VhM2U4MjhhMTVjNzBjZTlhN2YzYjU5ZjlhMmFhZTNlYjI4Y2I2NzBmMGU5Nw==
  username: d3JpdGVy
kind: Secret
metadata:
  annotations:
    allotment.dev/group: allotment.dev
    allotment.dev/holds: support
    crossplane.io/composition-resource-name: password-writer
  labels:
    allotment.dev/kind: Database
    allotment.dev/name: orders
    allotment.dev/retain: "true"
    app.kubernetes.io/component: database
    app.kubernetes.io/instance: orders.database
    app.kubernetes.io/managed-by: allotment
    app.kubernetes.io/name: orders
    cnpg.io/reload: "true"
    crossplane.io/composite: orders
  name: orders.writer.database-password
  namespace: team
  ownerReferences:
  - apiVersion: v1
    kind: Namespace
    name: team
    uid: ddd72b82-d1c5-5bb2-8eb9-ee1059821879
  - apiVersion: allotment.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Database
    name: orders
    uid: 7b135019-02cf-5b9e-8c0f-892026d336dd
type: kubernetes.io/basic-auth
