# A workload that was written by hand, before Allotment.
apiVersion: v1
kind: Secret
metadata: {name: web-keys}
stringData: {session: open sesame}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: web-settings}
data: {THEME: dark}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      securityContext: {runAsUser: 1234, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      containers:
      - name: web
        image: lab.test/testapp:1
        ports: [{name: web, containerPort: 3000}]
        envFrom: [{configMapRef: {name: web-settings}}]
        env:
        - {name: PORT, value: "3000"}
        - {name: SESSION_KEY, valueFrom: {secretKeyRef: {name: web-keys, key: session}}}
        - {name: GREETING, value: "$(THEME) and $(SESSION_KEY) for $$5, $$(THEME) and $(date)"}
        resources: {requests: {cpu: 5m, memory: 32Mi}, limits: {memory: 128Mi}}
        securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
        readinessProbe: {httpGet: {path: /healthz, port: web}, periodSeconds: 2, timeoutSeconds: 5}
        volumeMounts: [{name: keys, mountPath: /keys}]
      volumes: [{name: keys, secret: {secretName: web-keys, items: [{key: session, path: now/session.txt}]}}]
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports: [{port: 80, targetPort: web}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web}
spec:
  rules:
  - host: HOST
    http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]}
