# What a cluster in use has and no example shows. It is applied with test/promises/testdata/everything.yaml.
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata: {name: allotment}
data:
  domain: apps.example.com
  networkPolicy: true
  overlays:
    pods:
      target: {kind: Deployment}
      patch: {spec: {template: {metadata: {annotations: {example.com/team: "${xr.metadata.namespace}"}}}}}
    servers:
      target: {kind: Cluster}
      patch: {spec: {priorityClassName: databases}}
---
apiVersion: allotment.dev/v1alpha1
kind: Database
metadata: {name: asleep}
spec: {suspended: true, backup: {bucket: photos}}
---
apiVersion: allotment.dev/v1alpha1
kind: App
metadata: {name: asleep}
spec: {image: "registry.example.com/shop:1.4", suspended: true, disk: {size: 1Gi, mountPath: /data}}
---
apiVersion: allotment.dev/v1alpha1
kind: Database
metadata: {name: rotated}
spec: {credentialsVersion: 3, version: 17}
---
apiVersion: allotment.dev/v1alpha1
kind: Queue
metadata: {name: rotated}
spec: {credentialsVersion: 3, storage: 1Gi}
---
apiVersion: allotment.dev/v1alpha1
kind: Database
metadata: {name: scratch}
spec: {deletionPolicy: Delete}
---
apiVersion: allotment.dev/v1alpha1
kind: App
metadata: {name: reports}
spec: {image: "registry.example.com/shop:1.4", type: Cron, schedule: 0 4 * * *, disk: {size: 1Gi, mountPath: /data}}
---
apiVersion: allotment.dev/v1alpha1
kind: App
metadata: {name: ledger}
spec:
  image: registry.example.com/shop:1.4
  disk: {size: 1Gi, mountPath: /data}
  preDeploy: {command: [migrate]}
  uses: [{kind: Database, name: orders}, {kind: Bucket, name: photos}, {kind: Cache, name: pages}, {kind: Queue, name: events}]
