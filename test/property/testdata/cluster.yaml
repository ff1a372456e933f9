# What exists beside the resources, apart from the settings.
apiVersion: v1
kind: Namespace
metadata:
  name: team
  labels: {allotment.dev/environment: test}
---
apiVersion: v1
kind: Secret
metadata: {name: extra}
stringData: {a: a value that only this Secret may hold}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: extra}
data: {b: plain}
---
apiVersion: v1
kind: Secret
metadata: {name: vault-bucket}
stringData: {bucket: vault, access-key-id: some-id, secret-access-key: some-key, key: a key for backups that only Secrets may hold}
