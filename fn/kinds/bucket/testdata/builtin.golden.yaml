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
  bucket: photos
  class: builtin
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
  endpoint: http://photos-bucket.team.svc.cluster.local:7070
  holdsData:
  - kind: PersistentVolumeClaim
    name: photos-bucket
    uid: 9421d4e3-a7cd-56d6-8ec3-c6a5525a9cdb
  - kind: Secret
    name: photos.bucket-credentials
  storage: 10Gi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    allotment.dev/group: allotment.dev
    crossplane.io/composition-resource-name: deployment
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
spec:
  replicas: 1
  revisionHistoryLimit: 1
  selector:
    matchLabels:
      allotment.dev/kind: Bucket
      allotment.dev/name: photos
  strategy:
    type: Recreate
  template:
    metadata:
      annotations:
        allotment.dev/credentials-version: "0"
      labels:
        allotment.dev/kind: Bucket
        allotment.dev/name: photos
        allotment.dev/writer: photos-bucket
        app.kubernetes.io/component: bucket
        app.kubernetes.io/instance: photos.bucket
        app.kubernetes.io/managed-by: allotment
        app.kubernetes.io/name: photos
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels:
                allotment.dev/writer: photos-bucket
            topologyKey: kubernetes.io/hostname
      automountServiceAccountToken: false
      containers:
      - command:
        - sh
        - -c
        - mkdir -p "/data/buckets/$BUCKET_NAME" && exec versitygw posix /data/buckets
        env:
        - name: ROOT_ACCESS_KEY_ID
          valueFrom:
            secretKeyRef:
              key: access-key-id
              name: photos.bucket-credentials
        - name: ROOT_SECRET_ACCESS_KEY
          valueFrom:
            secretKeyRef:
              key: secret-access-key
              name: photos.bucket-credentials
        - name: BUCKET_NAME
          value: photos
        - name: VGW_VIRTUAL_DOMAIN
          value: photos-bucket.team.svc.cluster.local
        - name: VGW_QUIET
          value: "true"
        - name: GOMEMLIMIT
          value: "201326592"
        image: ghcr.io/versity/versitygw:v1.8.0
        name: s3
        ports:
        - containerPort: 7070
          name: s3
          protocol: TCP
        readinessProbe:
          periodSeconds: 10
          tcpSocket:
            port: 7070
          timeoutSeconds: 5
        resources:
          limits:
            memory: 256Mi
          requests:
            cpu: 50m
            memory: 256Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        startupProbe:
          failureThreshold: 900
          periodSeconds: 2
          tcpSocket:
            port: 7070
          timeoutSeconds: 5
        volumeMounts:
        - mountPath: /data
          name: data
      enableServiceLinks: false
      hostname: photos
      securityContext:
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        runAsGroup: 1000
        runAsNonRoot: true
        runAsUser: 1000
        seccompProfile:
          type: RuntimeDefault
      subdomain: photos-bucket
      volumes:
      - name: data
        persistentVolumeClaim:
          claimName: photos-bucket
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    allotment.dev/group: allotment.dev
    crossplane.io/composition-resource-name: network-policy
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
spec:
  ingress:
  - from:
    - podSelector: {}
  podSelector:
    matchLabels:
      allotment.dev/kind: Bucket
      allotment.dev/name: photos
  policyTypes:
  - Ingress
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    allotment.dev/group: allotment.dev
    allotment.dev/holds: data
    crossplane.io/composition-resource-name: volume
  labels:
    allotment.dev/kind: Bucket
    allotment.dev/name: photos
    allotment.dev/retain: "true"
    app.kubernetes.io/component: bucket
    app.kubernetes.io/instance: photos.bucket
    app.kubernetes.io/managed-by: allotment
    app.kubernetes.io/name: photos
    crossplane.io/composite: photos
  name: photos-bucket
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
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 10Gi
  storageClassName: fast
---
apiVersion: v1
data:
  access-key-id: MmM4NDBlYzNjMGZkNTgxMjQzY2VhM2U4MjhhMTVjNzBjZTlhN2YzYjU5ZjlhMmFhZTNlYjI4Y2I2NzBmMGU5Nw==
  bucket: cGhvdG9z
  endpoint: aHR0cDovL3Bob3Rvcy1idWNrZXQudGVhbS5zdmMuY2x1c3Rlci5sb2NhbDo3MDcw
  host: cGhvdG9zLWJ1Y2tldC50ZWFtLnN2Yy5jbHVzdGVyLmxvY2Fs
  port: NzA3MA==
  provider: dmVyc2l0eWd3
  region: dXMtZWFzdC0x
  secret-access-key: MTgxYmUxODhkY2YyMGY4ZmQ4ZDEwMDFmNzg3YzE3MDRlZjcxMWExZWQ1NjZhMjZiNjhiNWM2ODc4NTgyOTI2NA==
  type: czM=
  uri: aHR0cDovL3Bob3Rvcy1idWNrZXQudGVhbS5zdmMuY2x1c3Rlci5sb2NhbDo3MDcwL3Bob3Rvcw==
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
---
apiVersion: v1
data:
  access-key-id: MmM4NDBlYzNjMGZkNTgxMjQzY2VhM2U4MjhhMTVjNzBjZTlhN2YzYjU5ZjlhMmFhZTNlYjI4Y2I2NzBmMGU5Nw==
  allotment.checksums: MDA5MTE0YTY5NmNkMzkyZAo1YmY5NWE3NWU1YjI5OGE5Cg==
  secret-access-key: MTgxYmUxODhkY2YyMGY4ZmQ4ZDEwMDFmNzg3YzE3MDRlZjcxMWExZWQ1NjZhMjZiNjhiNWM2ODc4NTgyOTI2NA==
kind: Secret
metadata:
  annotations:
    allotment.dev/credentials-version: "0"
    allotment.dev/group: allotment.dev
    allotment.dev/holds: data
    crossplane.io/composition-resource-name: credentials
  labels:
    allotment.dev/kind: Bucket
    allotment.dev/name: photos
    allotment.dev/retain: "true"
    app.kubernetes.io/component: bucket
    app.kubernetes.io/instance: photos.bucket
    app.kubernetes.io/managed-by: allotment
    app.kubernetes.io/name: photos
    crossplane.io/composite: photos
  name: photos.bucket-credentials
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
type: Opaque
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    allotment.dev/group: allotment.dev
    crossplane.io/composition-resource-name: service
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
spec:
  clusterIP: None
  ports:
  - name: s3
    port: 7070
    protocol: TCP
    targetPort: 7070
  publishNotReadyAddresses: true
  selector:
    allotment.dev/kind: Bucket
    allotment.dev/name: photos
