---
apiVersion: allotment.dev/v1alpha1
kind: Bucket
metadata:
  creationTimestamp: "2026-03-01T12:00:00Z"
  labels:
    crossplane.io/composite: photos
  name: photos
  namespace: team
  uid: 02396acd-d84c-5b10-93ef-16bddc0c036e
spec:
  deletionPolicy: Retain
  plan: small
status:
  binding:
    name: photos-bucket
  bucket: photos-d01d666b2a949374d9e1
  class: ceph
  conditions:
  - reason: Available
    status: "True"
    type: Serving
  - reason: ReconcileSuccess
    status: "True"
    type: Synced
  - reason: Available
    status: "True"
    type: Ready
  deletionPolicy: Retain
  endpoint: http://object-store.invalid:80
  holdsData:
  - kind: ObjectBucketClaim
    name: photos-bucket-claim
    uid: e6fcb286-e3e7-5c85-a9e1-cb0f9c2b4285
  storage: 10Gi
---
apiVersion: objectbucket.io/v1alpha1
kind: ObjectBucketClaim
metadata:
  annotations:
    allotment.dev/class: ceph
    allotment.dev/credentials-version: "0"
    allotment.dev/group: allotment.dev
    allotment.dev/holds: data
    crossplane.io/composition-resource-name: claim
  labels:
    allotment.dev/kind: Bucket
    allotment.dev/name: photos
    allotment.dev/retain: "true"
    app.kubernetes.io/component: bucket
    app.kubernetes.io/instance: photos.bucket
    app.kubernetes.io/managed-by: allotment
    app.kubernetes.io/name: photos
    crossplane.io/composite: photos
  name: photos-bucket-claim
  namespace: team
  ownerReferences:
  - apiVersion: v1
    kind: Namespace
    name: team
    uid: ddd72b82-d1c5-5bb2-8eb9-ee1059821879
  - apiVersion: allotment.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Bucket
    name: photos
    uid: 02396acd-d84c-5b10-93ef-16bddc0c036e
spec:
  additionalConfig:
    maxSize: 10Gi
  generateBucketName: photos
  storageClassName: rook
---
apiVersion: v1
data:
  access-key-id: ODU0YTZjOTAxMjU5ZDQ5M2NkYTA=
  bucket: cGhvdG9zLWQwMWQ2NjZiMmE5NDkzNzRkOWUx
  endpoint: aHR0cDovL29iamVjdC1zdG9yZS5pbnZhbGlkOjgw
  host: b2JqZWN0LXN0b3JlLmludmFsaWQ=
  port: ODA=
  provider: b2JqZWN0YnVja2V0Lmlv
  region: dXMtZWFzdC0x
  secret-access-key: ZmU0NDNjODNiNTg1NTU0OGRhMTA=
  type: czM=
  uri: aHR0cDovL29iamVjdC1zdG9yZS5pbnZhbGlkOjgwL3Bob3Rvcy1kMDFkNjY2YjJhOTQ5Mzc0ZDllMQ==
kind: Secret
metadata:
  annotations:
    allotment.dev/group: allotment.dev
    crossplane.io/composition-resource-name: binding
  labels:
    allotment.dev/kind: Bucket
    allotment.dev/name: photos
    app.kubernetes.io/component: bucket
    app.kubernetes.io/instance: photos.bucket
    app.kubernetes.io/managed-by: allotment
    app.kubernetes.io/name: photos
    crossplane.io/composite: photos
  name: photos-bucket
  namespace: team
  ownerReferences:
  - apiVersion: allotment.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Bucket
    name: photos
    uid: 02396acd-d84c-5b10-93ef-16bddc0c036e
type: servicebinding.io/s3
