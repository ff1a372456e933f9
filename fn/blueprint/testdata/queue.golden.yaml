---
apiVersion: allotment.dev/v1alpha1
kind: Queue
metadata:
  creationTimestamp: "2026-03-01T12:00:00Z"
  labels:
    crossplane.io/composite: jobs
  name: jobs
  namespace: team
  uid: 10133f1b-06e2-5640-85c3-d89c6abc997a
spec:
  deletionPolicy: Retain
  plan: small
  sync: Always
status:
  binding:
    name: jobs-queue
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
  - kind: PersistentVolumeClaim
    name: jobs-queue
    uid: 6888d00f-954a-547f-89d3-66b9fb4d4063
  - kind: Secret
    name: jobs.queue-credentials
  storage: 10Gi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    allotment.dev/group: allotment.dev
    crossplane.io/composition-resource-name: deployment
  labels:
    allotment.dev/kind: Queue
    allotment.dev/name: jobs
    app.kubernetes.io/component: queue
    app.kubernetes.io/instance: jobs.queue
    app.kubernetes.io/managed-by: allotment
    app.kubernetes.io/name: jobs
    crossplane.io/composite: jobs
  name: jobs-queue
  namespace: team
  ownerReferences:
  - apiVersion: allotment.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Queue
    name: jobs
    uid: 10133f1b-06e2-5640-85c3-d89c6abc997a
spec:
  replicas: 1
  revisionHistoryLimit: 1
  selector:
    matchLabels:
      allotment.dev/kind: Queue
      allotment.dev/name: jobs
  strategy:
    type: Recreate
  template:
    metadata:
      annotations:
        allotment.dev/credentials-version: "0"
        allotment.dev/nats-config: |
          server_name: "jobs"
          port: 4222
          http_port: 8222
          authorization { user: app, password: $QUOTED_PASSWORD }
          jetstream {
            store_dir: /data
            max_memory_store: 67108864
            max_file_store: 9663676416
            sync_interval: always
          }
      labels:
        allotment.dev/kind: Queue
        allotment.dev/name: jobs
        allotment.dev/writer: jobs-queue
        app.kubernetes.io/component: queue
        app.kubernetes.io/instance: jobs.queue
        app.kubernetes.io/managed-by: allotment
        app.kubernetes.io/name: jobs
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels:
                allotment.dev/writer: jobs-queue
            topologyKey: kubernetes.io/hostname
      automountServiceAccountToken: false
      containers:
      - command:
        - nats-server
        - --config
        - /etc/queue/nats.conf
        env:
        - name: PASSWORD
          valueFrom:
            secretKeyRef:
              key: password
              name: jobs.queue-credentials
        - name: QUOTED_PASSWORD
          value: '"$(PASSWORD)"'
        - name: GOMEMLIMIT
          value: "214748364"
        image: docker.io/library/nats:2.15.3-alpine
        name: nats
        ports:
        - containerPort: 4222
          name: nats
          protocol: TCP
        readinessProbe:
          httpGet:
            path: /healthz?js-enabled-only=true
            port: 8222
          periodSeconds: 10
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
          httpGet:
            path: /healthz
            port: 8222
          periodSeconds: 2
          timeoutSeconds: 5
        volumeMounts:
        - mountPath: /data
          name: data
        - mountPath: /etc/queue
          name: config
          readOnly: true
      enableServiceLinks: false
      securityContext:
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        runAsGroup: 1000
        runAsNonRoot: true
        runAsUser: 1000
        seccompProfile:
          type: RuntimeDefault
      volumes:
      - name: data
        persistentVolumeClaim:
          claimName: jobs-queue
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.annotations['allotment.dev/nats-config']
            path: nats.conf
        name: config
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    allotment.dev/group: allotment.dev
    allotment.dev/holds: data
    crossplane.io/composition-resource-name: volume
  labels:
    allotment.dev/kind: Queue
    allotment.dev/name: jobs
    allotment.dev/retain: "true"
    app.kubernetes.io/component: queue
    app.kubernetes.io/instance: jobs.queue
    app.kubernetes.io/managed-by: allotment
    app.kubernetes.io/name: jobs
    crossplane.io/composite: jobs
  name: jobs-queue
  namespace: team
  ownerReferences:
  - apiVersion: v1
    kind: Namespace
    name: team
    uid: ddd72b82-d1c5-5bb2-8eb9-ee1059821879
  - apiVersion: allotment.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Queue
    name: jobs
    uid: 10133f1b-06e2-5640-85c3-d89c6abc997a
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 10Gi
---
apiVersion: v1
data:
  host: am9icy1xdWV1ZS50ZWFtLnN2Yy5jbHVzdGVyLmxvY2Fs
  password: ZDk4NzdlY2U2ZDM2OGFhYzFhNmY0MTllYzYyN2M3NmIxYmZiMWZhMzdjNDFhMTFlYTQ2YWRkNmE0OGQ4OTQ3NA==
  port: NDIyMg==
  provider: YWxsb3RtZW50
  type: bmF0cw==
  uri: bmF0czovL2FwcDpkOTg3N2VjZTZkMzY4YWFjMWE2ZjQxOWVjNjI3Yzc2YjFiZmIxZmEzN2M0MWExMWVhNDZhZGQ2YTQ4ZDg5NDc0QGpvYnMtcXVldWUudGVhbS5zdmMuY2x1c3Rlci5sb2NhbDo0MjIy
  username: YXBw
kind: Secret
metadata:
  annotations:
    allotment.dev/group: allotment.dev
    crossplane.io/composition-resource-name: binding
  labels:
    allotment.dev/kind: Queue
    allotment.dev/name: jobs
    app.kubernetes.io/component: queue
    app.kubernetes.io/instance: jobs.queue
    app.kubernetes.io/managed-by: allotment
    app.kubernetes.io/name: jobs
    crossplane.io/composite: jobs
  name: jobs-queue
  namespace: team
  ownerReferences:
  - apiVersion: allotment.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Queue
    name: jobs
    uid: 10133f1b-06e2-5640-85c3-d89c6abc997a
type: servicebinding.io/nats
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
    allotment.dev/kind: Queue
    allotment.dev/name: jobs
    allotment.dev/retain: "true"
    app.kubernetes.io/component: queue
    app.kubernetes.io/instance: jobs.queue
    app.kubernetes.io/managed-by: allotment
    app.kubernetes.io/name: jobs
    crossplane.io/composite: jobs
  name: jobs.queue-credentials
  namespace: team
  ownerReferences:
  - apiVersion: v1
    kind: Namespace
    name: team
    uid: ddd72b82-d1c5-5bb2-8eb9-ee1059821879
  - apiVersion: allotment.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Queue
    name: jobs
    uid: 10133f1b-06e2-5640-85c3-d89c6abc997a
type: Opaque
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    allotment.dev/group: allotment.dev
    crossplane.io/composition-resource-name: service
  labels:
    allotment.dev/kind: Queue
    allotment.dev/name: jobs
    app.kubernetes.io/component: queue
    app.kubernetes.io/instance: jobs.queue
    app.kubernetes.io/managed-by: allotment
    app.kubernetes.io/name: jobs
    crossplane.io/composite: jobs
  name: jobs-queue
  namespace: team
  ownerReferences:
  - apiVersion: allotment.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Queue
    name: jobs
    uid: 10133f1b-06e2-5640-85c3-d89c6abc997a
spec:
  ports:
  - name: nats
    port: 4222
    protocol: TCP
    targetPort: 4222
  selector:
    allotment.dev/kind: Queue
    allotment.dev/name: jobs
