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
  deletionPolicy: Retain
  instances: 1
  plan: small
status:
  binding:
    name: orders-database
  conditions:
  - reason: Available
    status: "True"
    type: Serving
  - message: There are no backups. Set spec.backup.bucket to have them.
    reason: BackupNotConfigured
    status: "False"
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
  readyInstances: 1
  revision: 5f82ca8365
  version: 18
---
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  annotations:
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
  enablePDB: false
  enableSuperuserAccess: false
  env:
  - name: ALLOTMENT_POD_REVISION
    value: a36069293d
  imageName: ghcr.io/cloudnative-pg/postgresql:18.7-system-trixie
  inheritedMetadata:
    labels:
      allotment.dev/kind: Database
      allotment.dev/name: orders
  instances: 1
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
      ensure: absent
      inherit: true
      name: allotment_revision_5f82ca8365
  postgresql:
    parameters:
      effective_cache_size: 384MB
      maintenance_work_mem: 32MB
      max_connections: "100"
      max_slot_wal_keep_size: 2560MB
      max_wal_size: 1280MB
      min_wal_size: 32MB
      shared_buffers: 128MB
      wal_keep_size: 512MB
      work_mem: 2MB
    pg_hba:
    - host all "app" all scram-sha-256
    - host all all all reject
    syncReplicaElectionConstraint:
      enabled: false
  primaryUpdateMethod: restart
  resources:
    limits:
      memory: 512Mi
    requests:
      cpu: 100m
      memory: 512Mi
  smartShutdownTimeout: 10
  storage:
    resizeInUseVolumes: true
    size: 10Gi
  topologySpreadConstraints:
  - labelSelector:
      matchLabels:
        cnpg.io/cluster: orders-db
        cnpg.io/podRole: instance
    maxSkew: 1
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: ScheduleAnyway
---
apiVersion: v1
data:
  ca.crt: KHRoZSBjZXJ0aWZpY2F0ZSB0aGF0IENsb3VkTmF0aXZlUEcgbWFrZXMp
  database: YXBw
  host: b3JkZXJzLWRiLXJ3LnRlYW0uc3ZjLmNsdXN0ZXIubG9jYWw=
  jdbc-uri: amRiYzpwb3N0Z3Jlc3FsOi8vb3JkZXJzLWRiLXJ3LnRlYW0uc3ZjLmNsdXN0ZXIubG9jYWw6NTQzMi9hcHA/cGFzc3dvcmQ9ZDk4NzdlY2U2ZDM2OGFhYzFhNmY0MTllYzYyN2M3NmIxYmZiMWZhMzdjNDFhMTFlYTQ2YWRkNmE0OGQ4OTQ3NCZzc2xtb2RlPXJlcXVpcmUmdXNlcj1hcHA=
  password: ZDk4NzdlY2U2ZDM2OGFhYzFhNmY0MTllYzYyN2M3NmIxYmZiMWZhMzdjNDFhMTFlYTQ2YWRkNmE0OGQ4OTQ3NA==
  port: NTQzMg==
  provider: YWxsb3RtZW50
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
  allotment.checksums: NDM2ZjA4ZDlhYTRjZDlmYwplNGVhM2FmOTk5MGY5Y2ZlCg==
  password: ZDk4NzdlY2U2ZDM2OGFhYzFhNmY0MTllYzYyN2M3NmIxYmZiMWZhMzdjNDFhMTFlYTQ2YWRkNmE0OGQ4OTQ3NA==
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
