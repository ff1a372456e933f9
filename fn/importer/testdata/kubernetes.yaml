# What helm template prints for a shop, with what the API server adds to a live object.
---
apiVersion: v1
kind: Secret
metadata: {name: shop-keys, namespace: team}
stringData: {session: hunter2, tls.key: hunter2}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: shop-settings, namespace: team}
data: {THEME: dark, site.conf: "a = b"}
---
# Source: shop/templates/empty.yaml
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  namespace: team
  labels: {app: shop}
  annotations:
    deployment.kubernetes.io/revision: "7"
    kubectl.kubernetes.io/last-applied-configuration: '{"password": "hunter2"}'
spec:
  replicas: 2
  progressDeadlineSeconds: 600
  revisionHistoryLimit: 10
  selector: {matchLabels: {app: shop}}
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}
  template:
    metadata:
      creationTimestamp: null
      labels: {app: shop}
      annotations: {checksum/config: abc, vault.example.com/token: hunter2}
    spec:
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      terminationGracePeriodSeconds: 90
      imagePullSecrets: [{name: registry}]
      nodeSelector: {disk: ssd}
      securityContext: {runAsUser: 1001, runAsGroup: 0, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      initContainers:
      - name: migrate
        image: registry.example.com/shop:1.4
        command: [./manage.py, migrate]
        envFrom: [{configMapRef: {name: shop-settings}}]
      containers:
      - name: metrics
        image: registry.example.com/exporter:2
        args: [--listen=:9100]
        ports: [{name: metrics, containerPort: 9100, protocol: TCP}]
        resources: {limits: {memory: 64Mi}, requests: {cpu: 50m}}
        volumeMounts: [{name: tmp, mountPath: /tmp}]
      - name: shop
        image: registry.example.com/shop:1.4
        imagePullPolicy: IfNotPresent
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        args: [serve, "--port=$(PORT)", "--log=$(LOG_LEVEL)"]
        ports: [{name: web, containerPort: 3000, protocol: TCP}]
        envFrom: [{configMapRef: {name: shop-settings}}]
        env:
        - {name: PORT, value: "3000"}
        - {name: LOG_LEVEL, value: info}
        - {name: EMPTY}
        - {name: ADMIN_PASSWORD, value: hunter2}
        - {name: SESSION_KEY, valueFrom: {secretKeyRef: {name: shop-keys, key: session}}}
        - {name: COLOURS, valueFrom: {configMapKeyRef: {name: shop-settings, key: THEME}}}
        - {name: SESSION_STORE, value: "redis://:$(SESSION_KEY)@sessions:6379"}
        - {name: POD_IP, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: status.podIP}}}
        resources: {requests: {cpu: 250m, memory: 300Mi}, limits: {memory: 512Mi}}
        securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
        readinessProbe: {httpGet: {path: /healthz, port: web, scheme: HTTP}, periodSeconds: 10}
        livenessProbe: {httpGet: {path: /healthz, port: web, scheme: HTTP}, periodSeconds: 20}
        volumeMounts:
        - {name: tmp, mountPath: /tmp}
        - {name: keys, mountPath: /etc/keys, readOnly: true}
        - {name: settings, mountPath: /etc/site.conf, subPath: site.conf}
      volumes:
      - {name: tmp, emptyDir: {}}
      - {name: keys, secret: {secretName: shop-keys, defaultMode: 420}}
      - {name: settings, configMap: {name: shop-settings, defaultMode: 420}}
status: {replicas: 2}
---
apiVersion: v1
kind: Service
metadata: {name: shop, namespace: team}
spec:
  type: ClusterIP
  clusterIP: 10.96.0.7
  selector: {app: shop}
  ports:
  - {name: metrics, port: 9100, protocol: TCP}
  - {name: http, port: 80, targetPort: web, protocol: TCP}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
  namespace: team
  annotations: {nginx.ingress.kubernetes.io/proxy-body-size: 20m}
spec:
  ingressClassName: nginx
  tls: [{hosts: [shop.example.org], secretName: shop-tls}]
  rules:
  - host: shop.example.org
    http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: shop, port: {name: http}}}}]}
  - host: www.example.org
    http: {paths: [{path: /, pathType: ImplementationSpecific, backend: {service: {name: shop, port: {number: 80}}}}]}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: shop, namespace: team}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
  minReplicas: 2
  maxReplicas: 6
  metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: nightly, namespace: team}
spec: {schedule: "0 3 * * *"}
