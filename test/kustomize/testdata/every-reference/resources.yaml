apiVersion: allotment.dev/v1alpha1
kind: App
metadata: {name: web}
spec:
  image: ghcr.io/acme/saas:1
  imagePullSecrets: [{name: keys}]
  uses:
  - {kind: Database, name: db}
  - {kind: Bucket, name: photos}
  - {kind: Cache, name: jobs}
  - {kind: Queue, name: events}
  - {kind: Cache, name: elsewhere, prefix: SHARED_}
  env: &env
  - {name: A, fromSecret: {name: keys, key: A}}
  - {name: B, fromConfigMap: {name: env, key: A}}
  - {name: C, from: {kind: App, name: web}}
  - {name: D, from: {kind: Database, name: db, key: host}}
  envFrom: [{configMap: env}, {secret: keys}]
  files: [{mountPath: /a, configMap: env}, {mountPath: /b, secret: keys, key: A}]
  sidecars:
  - {name: db, image: ghcr.io/acme/saas:1, env: *env}
---
apiVersion: allotment.dev/v1alpha1
kind: Database
metadata: {name: db}
spec: {backup: {bucket: photos}}
---
apiVersion: allotment.dev/v1alpha1
kind: Database
metadata: {name: copy}
spec: {restore: {from: db}}
---
apiVersion: allotment.dev/v1alpha1
kind: Database
metadata: {name: older}
spec: {restore: {bucket: photos, archive: team.db.20260301T100000Z.pg18}}
---
{apiVersion: allotment.dev/v1alpha1, kind: Database, metadata: {name: moved}, spec: {import: {secret: keys}}}
---
{apiVersion: allotment.dev/v1alpha1, kind: Database, metadata: {name: adopter}, spec: {adopt: {cluster: legacy}}}
---
{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: legacy}}
---
{apiVersion: allotment.dev/v1alpha1, kind: Bucket, metadata: {name: photos}, spec: {}}
---
{apiVersion: allotment.dev/v1alpha1, kind: Cache, metadata: {name: jobs}, spec: {}}
---
{apiVersion: allotment.dev/v1alpha1, kind: Queue, metadata: {name: events}, spec: {}}
