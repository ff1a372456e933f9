images:
- {group: allotment.dev, kind: App, path: spec/image}
- {group: allotment.dev, kind: App, path: spec/sidecars/image}

nameReference:
- version: v1
  kind: ConfigMap
  fieldSpecs:
  - {group: allotment.dev, kind: App, path: spec/env/fromConfigMap/name}
  - {group: allotment.dev, kind: App, path: spec/envFrom/configMap}
  - {group: allotment.dev, kind: App, path: spec/files/configMap}
  - {group: allotment.dev, kind: App, path: spec/sidecars/env/fromConfigMap/name}

- version: v1
  kind: Secret
  fieldSpecs:
  - {group: allotment.dev, kind: App, path: spec/env/fromSecret/name}
  - {group: allotment.dev, kind: App, path: spec/envFrom/secret}
  - {group: allotment.dev, kind: App, path: spec/files/secret}
  - {group: allotment.dev, kind: App, path: spec/imagePullSecrets/name}
  - {group: allotment.dev, kind: App, path: spec/source/secret}
  - {group: allotment.dev, kind: App, path: spec/source/env/fromSecret/name}
  - {group: allotment.dev, kind: App, path: spec/sidecars/env/fromSecret/name}
  - {group: allotment.dev, kind: Database, path: spec/import/secret}
  - {group: allotment.dev, kind: App, path: spec/backup/keySecret}
  - {group: allotment.dev, kind: App, path: spec/disk/backup/keySecret}
  - {group: allotment.dev, kind: App, path: spec/disk/restore/keySecret}
  - {group: allotment.dev, kind: Bucket, path: spec/backup/keySecret}
  - {group: allotment.dev, kind: Bucket, path: spec/restore/keySecret}

# The first three may name any kind that has a binding. Kustomize does not look at the kind that stands beside the name.
- group: allotment.dev
  kind: App
  fieldSpecs:
  - &uses {group: allotment.dev, kind: App, path: spec/uses/name}
  - &env {group: allotment.dev, kind: App, path: spec/env/from/name}
  - &sidecarEnv {group: allotment.dev, kind: App, path: spec/sidecars/env/from/name}
  - &taskApp {group: allotment.dev, kind: Task, path: spec/app}
  - &diskFrom {group: allotment.dev, kind: App, path: spec/disk/restore/from}

- group: allotment.dev
  kind: Bucket
  fieldSpecs:
  - *uses
  - *env
  - *sidecarEnv
  - &backupBucket {group: allotment.dev, kind: Database, path: spec/backup/bucket}
  - &restoreBucket {group: allotment.dev, kind: Database, path: spec/restore/bucket}
  - &appBackup {group: allotment.dev, kind: App, path: spec/backup/bucket}
  - &diskBackup {group: allotment.dev, kind: App, path: spec/disk/backup/bucket}
  - &diskRestore {group: allotment.dev, kind: App, path: spec/disk/restore/bucket}
  - &objectsBackup {group: allotment.dev, kind: Bucket, path: spec/backup/bucket}
  - &objectsRestore {group: allotment.dev, kind: Bucket, path: spec/restore/bucket}
  - &objectsFrom {group: allotment.dev, kind: Bucket, path: spec/restore/from}

- group: allotment.dev
  kind: Cache
  fieldSpecs: [*uses, *env, *sidecarEnv]

- group: allotment.dev
  kind: Database
  fieldSpecs:
  - *uses
  - *env
  - *sidecarEnv
  - &restoreFrom {group: allotment.dev, kind: Database, path: spec/restore/from}
  - &taskDatabase {group: allotment.dev, kind: Task, path: spec/database}

- group: postgresql.cnpg.io
  kind: Cluster
  fieldSpecs:
  - {group: allotment.dev, kind: Database, path: spec/adopt/cluster}

- group: allotment.dev
  kind: Queue
  fieldSpecs: [*uses, *env, *sidecarEnv]

# Kustomize goes through these in the order of their groups. An Alias is last, so the name that it gives is not changed again.
- group: kustomize.allotment.dev
  kind: Alias
  fieldSpecs: [*uses, *env, *sidecarEnv, *backupBucket, *restoreBucket, *restoreFrom, *taskApp, *taskDatabase,
    *appBackup, *diskBackup, *diskRestore, *diskFrom, *objectsBackup, *objectsRestore, *objectsFrom]
