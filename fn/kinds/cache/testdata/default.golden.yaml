---
apiVersion: allotment.dev/v1alpha1
kind: Cache
metadata:
  creationTimestamp: "2026-03-01T12:00:00Z"
  labels:
    crossplane.io/composite: pages
  name: pages
  namespace: team
  uid: 5c4f9671-766f-5434-8460-f180e2fc2bde
spec:
  deletionPolicy: Retain
  eviction: allkeys-lru
  plan: small
status:
  binding:
    name: pages-cache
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
  holdsData:
  - kind: Secret
    name: pages.cache-credentials
  maxMemory: 180Mi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    allotment.dev/group: allotment.dev
    crossplane.io/composition-resource-name: deployment
  labels:
    allotment.dev/kind: Cache
    allotment.dev/name: pages
    app.kubernetes.io/component: cache
    app.kubernetes.io/instance: pages.cache
    app.kubernetes.io/managed-by: allotment
    app.kubernetes.io/name: pages
    crossplane.io/composite: pages
  name: pages-cache
  namespace: team
  ownerReferences:
  - apiVersion: allotment.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Cache
    name: pages
    uid: 5c4f9671-766f-5434-8460-f180e2fc2bde
spec:
  replicas: 1
  revisionHistoryLimit: 1
  selector:
    matchLabels:
      allotment.dev/kind: Cache
      allotment.dev/name: pages
  strategy:
    type: Recreate
  template:
    metadata:
      annotations:
        allotment.dev/credentials-version: "0"
      labels:
        allotment.dev/kind: Cache
        allotment.dev/name: pages
        app.kubernetes.io/component: cache
        app.kubernetes.io/instance: pages.cache
        app.kubernetes.io/managed-by: allotment
        app.kubernetes.io/name: pages
    spec:
      automountServiceAccountToken: false
      containers:
      - args:
        - --save
        - ""
        - --maxmemory
        - "188743680"
        - --maxmemory-policy
        - allkeys-lru
        - --maxmemory-clients
        - 25%
        command:
        - sh
        - -c
        - |-
          exec valkey-server "$@" - <<END
          requirepass "$REDISCLI_AUTH"
          END
        - sh
        env:
        - name: REDISCLI_AUTH
          valueFrom:
            secretKeyRef:
              key: password
              name: pages.cache-credentials
        image: docker.io/valkey/valkey:8.1.11-trixie
        name: valkey
        ports:
        - containerPort: 6379
          name: valkey
          protocol: TCP
        readinessProbe:
          periodSeconds: 10
          tcpSocket:
            port: 6379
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
          exec:
            command:
            - valkey-cli
            - -e
            - ping
          failureThreshold: 900
          periodSeconds: 2
          timeoutSeconds: 5
      enableServiceLinks: false
      securityContext:
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        runAsGroup: 999
        runAsNonRoot: true
        runAsUser: 999
        seccompProfile:
          type: RuntimeDefault
---
apiVersion: v1
data:
  host: cGFnZXMtY2FjaGUudGVhbS5zdmMuY2x1c3Rlci5sb2NhbA==
  password: ZDk4NzdlY2U2ZDM2OGFhYzFhNmY0MTllYzYyN2M3NmIxYmZiMWZhMzdjNDFhMTFlYTQ2YWRkNmE0OGQ4OTQ3NA==
  port: NjM3OQ==
  provider: dmFsa2V5
  type: cmVkaXM=
  uri: cmVkaXM6Ly9kZWZhdWx0OmQ5ODc3ZWNlNmQzNjhhYWMxYTZmNDE5ZWM2MjdjNzZiMWJmYjFmYTM3YzQxYTExZWE0NmFkZDZhNDhkODk0NzRAcGFnZXMtY2FjaGUudGVhbS5zdmMuY2x1c3Rlci5sb2NhbDo2Mzc5
kind: Secret
metadata:
  annotations:
    allotment.dev/group: allotment.dev
    crossplane.io/composition-resource-name: binding
  labels:
    allotment.dev/kind: Cache
    allotment.dev/name: pages
    app.kubernetes.io/component: cache
    app.kubernetes.io/instance: pages.cache
    app.kubernetes.io/managed-by: allotment
    app.kubernetes.io/name: pages
    crossplane.io/composite: pages
  name: pages-cache
  namespace: team
  ownerReferences:
  - apiVersion: allotment.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Cache
    name: pages
    uid: 5c4f9671-766f-5434-8460-f180e2fc2bde
type: servicebinding.io/redis
---
apiVersion: v1
data:
  allotment.checksums: NDM2ZjA4ZDlhYTRjZDlmYwo=
  password: ZDk4NzdlY2U2ZDM2OGFhYzFhNmY0MTllYzYyN2M3NmIxYmZiMWZhMzdjNDFhMTFlYTQ2YWRkNmE0OGQ4OTQ3NA==
kind: Secret
metadata:
  annotations:
    allotment.dev/credentials-version: "0"
    allotment.dev/group: allotment.dev
    allotment.dev/holds: data
    crossplane.io/composition-resource-name: credentials
  labels:
    allotment.dev/kind: Cache
    allotment.dev/name: pages
    allotment.dev/retain: "true"
    app.kubernetes.io/component: cache
    app.kubernetes.io/instance: pages.cache
    app.kubernetes.io/managed-by: allotment
    app.kubernetes.io/name: pages
    crossplane.io/composite: pages
  name: pages.cache-credentials
  namespace: team
  ownerReferences:
  - apiVersion: v1
    kind: Namespace
    name: team
    uid: ddd72b82-d1c5-5bb2-8eb9-ee1059821879
  - apiVersion: allotment.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Cache
    name: pages
    uid: 5c4f9671-766f-5434-8460-f180e2fc2bde
type: Opaque
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    allotment.dev/group: allotment.dev
    crossplane.io/composition-resource-name: service
  labels:
    allotment.dev/kind: Cache
    allotment.dev/name: pages
    app.kubernetes.io/component: cache
    app.kubernetes.io/instance: pages.cache
    app.kubernetes.io/managed-by: allotment
    app.kubernetes.io/name: pages
    crossplane.io/composite: pages
  name: pages-cache
  namespace: team
  ownerReferences:
  - apiVersion: allotment.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Cache
    name: pages
    uid: 5c4f9671-766f-5434-8460-f180e2fc2bde
spec:
  ports:
  - name: valkey
    port: 6379
    protocol: TCP
    targetPort: 6379
  selector:
    allotment.dev/kind: Cache
    allotment.dev/name: pages
