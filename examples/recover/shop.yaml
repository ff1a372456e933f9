# A shop that can be rebuilt from this file and one Secret. The file is the same on the first day and after a disaster.
# See docs/recover.md.
apiVersion: allotment.dev/v1alpha1
kind: Database
metadata:
  name: orders
spec:
  storage: 1Gi
  backup: {bucket: outside, recover: true}
---
apiVersion: allotment.dev/v1alpha1
kind: Bucket
metadata:
  name: photos
spec:
  storage: 1Gi
  backup: {bucket: outside, keySecret: outside-bucket, recover: true}
---
apiVersion: allotment.dev/v1alpha1
kind: App
metadata:
  name: shop
spec:
  image: registry.example.com/shop:1.4
  uses:
  - {kind: Database, name: orders}
  - {kind: Bucket, name: photos}
  env:
  - {name: SECRET_KEY, generate: true}
  disk:
    mountPath: /data
    size: 1Gi
    backup: {bucket: outside, keySecret: outside-bucket, recover: true}
