# Each case is a kubeCase of kube_test.go.
Worker:
  reason: With no Service nothing calls it, and a port hints that the Service was left out.
  container: "ports: [{containerPort: 9000}], livenessProbe: {httpGet: {path: live, port: 9000}}, env: [{name: PORT, value: '9000'}]"
  want: {type: Worker, port: null, healthCheck: {path: /live, port: 9000}, env: [{name: PORT, value: "9000"}]}
  toDo: [No Service was found for the port 9000]
Private:
  reason: A Service with no Ingress opens nothing to the internet.
  served: true
  want: {type: Private, port: 3000, ports: [{name: tcp-9000, port: 9000}], domains: null}
  noToDo: targetPort
OtherPort:
  reason: An App refuses PORT in env.
  served: true
  container: "env: [{name: PORT, value: '1'}]"
  want: {env: null}
  toDo: [PORT of the container web of web is not imported]
Paths:
  reason: A host with other paths is left out, since the App would take a path of someone else's.
  rules: |
    [{host: a.test, http: {paths: [{path: /v2/, $web}, {path: /api, $web}, {path: /, backend: {service: {name: site}}}]}},
     {host: b.test, http: {paths: [{path: /, $web}]}}]
  want: {type: Web, domains: [a.test], paths: [/api, /v2]}
  toDo: [b.test is not imported, also leads a.test/ elsewhere]
NoPrefixes:
  reason: A prefix would serve more than these did.
  rules: |
    [{host: a.test, http: {paths: [{path: /hook, pathType: Exact, $web}, {path: "/api(/|$)(.*)", $web}]}}, {http: {paths: [{path: /, $web}]}}]
  want: {type: Private, domains: null}
  toDo: [the exact path a.test/hook, the pattern a.test/api, a rule with no host]
SecondPort:
  reason: An App's hosts lead to one port.
  rules: |
    [{host: a.test, http: {paths: [{path: /*, $web}]}}, {host: admin.test, http: {paths: [{path: /, backend: {service: {name: web, port: {number: 9000}}}}]}}]
  want: {domains: [a.test], paths: null}
  toDo: [it leads to the port 9000]
Guarded:
  reason: A Web App would be open to all, at its default host too.
  rules: &root "[{host: a.test, http: {paths: [{path: /, $web}]}}]"
  annotations: "{nginx.ingress.kubernetes.io/auth-url: 'https://hunter2.test'}"
  want: {type: Private, domains: null}
  toDo: [has the annotation nginx.ingress.kubernetes.io/auth-url]
InternalClass:
  reason: The platform's class may face the internet.
  rules: *root
  annotations: "{kubernetes.io/ingress.class: nginx-internal}"
  want: {type: Private}
  toDo: [has the class nginx-internal]
GRPC:
  reason: The protocol is told by the Ingress, and a probe over gRPC becomes a connection.
  rules: *root
  annotations: "{nginx.ingress.kubernetes.io/backend-protocol: GRPC}"
  container: "readinessProbe: {grpc: {port: 3000}}"
  want: {type: Web, protocol: GRPC, healthCheck: null}
  toDo: [asked over gRPC]
Probes:
  reason: The probe that decides about requests wins.
  served: true
  container: |
    readinessProbe: {httpGet: {path: /ready, port: 3000, httpHeaders: [{name: host, value: shop.test}, {name: Authorization, value: hunter2}]}},
    startupProbe: {exec: {command: [./up]}, failureThreshold: 60}
  want: {healthCheck: {path: /ready, host: shop.test}}
  toDo: [The header Authorization, The startupProbe of the container web of web is not imported, longer than the five minutes]
Expansion:
  reason: The kubelet expands only earlier variables, and makes $ of $$.
  container: |
    args: ["$(A)", "$$(A)", "$(K)"],
    env: [{name: EARLY, value: "$(A) $$5"}, {name: A, value: old}, {name: A, value: new}, {name: B, value: "$(A) $$(A) $(date)"},
          {name: K, valueFrom: {secretKeyRef: {name: s, key: k, optional: true}}}]
  want:
    args: [new, $(A), $(K)]
    env: [{name: EARLY, value: $(A) $5}, {name: A, value: new}, {name: B, template: $(A) $$(A) $$(date)}, {name: K, fromSecret: {name: s, key: k}}]
  toDo: ["has $(K), which an App does not expand", The Secret s was optional]
LostVariables:
  reason: A template that names a variable which is gone would be refused.
  container: |
    env: [{name: IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}, {name: SELF, value: "http://$(IP)"},
          {name: CPUS, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}],
    envFrom: [{prefix: A_, secretRef: {name: s}}]
  want: {env: null, envFrom: null}
  toDo: [IP of the, SELF of the, CPUS of the, gets from the Secret s are not imported]
SecretInATemplate:
  reason: A password beside a variable is still a password.
  container: "env: [{name: H, value: db}, {name: URL, value: 'postgres://u:hunter2@$(H)/x'}, {name: API_TOKEN, value: 'hunter2-$(H)'}]"
  want:
    env: [{name: H, value: db}, {name: URL, fromSecret: {name: web-app-secrets, key: URL}}, {name: API_TOKEN, fromSecret: {name: web-app-secrets, key: API_TOKEN}}]
  toDo: ["Supply them: kubectl create secret generic web-app-secrets"]
Items:
  reason: Each item is a file, and a subPath names an item by its path.
  container: "volumeMounts: [{name: c, mountPath: /etc/shop/}, {name: c, mountPath: /run.sh, subPath: bin/run}]"
  pod: "volumes: [{name: c, configMap: {name: c, defaultMode: 0755, items: [{key: a, path: a.conf}, {key: run, path: bin/run}]}}]"
  want:
    files: [{mountPath: /etc/shop/a.conf, configMap: c, key: a}, {mountPath: /etc/shop/bin/run, configMap: c, key: run}, {mountPath: /run.sh, configMap: c, key: run}]
  toDo: [The field defaultMode of the volume c]
Disk:
  reason: One claim becomes the disk, which is empty and has one pod.
  spec: "replicas: 2"
  container: |
    volumeMounts: [{name: d, mountPath: /uploads, subPath: up}, {name: e, mountPath: /more}, {name: h, mountPath: /host}, {name: t, mountPath: /tmp}]
  pod: |
    volumes: [{name: d, persistentVolumeClaim: {claimName: data}}, {name: e, persistentVolumeClaim: {claimName: more}}, {name: h, hostPath: {path: /srv}},
              {name: t, emptyDir: {medium: Memory}}]
  beside: ["{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {resources: {requests: {storage: 50Gi}}}}"]
  want: {disk: {size: 50Gi, mountPath: /mnt/disk, mounts: [{folder: up, mountPath: /uploads}]}, replicas: null, scratch: [/tmp]}
  toDo: [starts empty, The volume e at /more, The volume h at /host, The field medium, The scaling of web-app]
Sidecars:
  reason: An init container that keeps running is a sidecar, and no sidecar may be called app.
  sidecar: "{name: app, image: 'proxy:1', envFrom: [{secretRef: {name: s}}], livenessProbe: {tcpSocket: {port: 1}}, args: [--password=abc]}"
  pod: "initContainers: [{name: wait, image: busybox, command: [sleep, '5']}, {name: log, image: 'log:1', restartPolicy: Always, env: [{name: A, value: b}]}]"
  want: {sidecars: [{name: log, image: "log:1", env: [{name: A, value: b}]}, {name: app-2, image: "proxy:1", args: [--password=abc]}], preDeploy: null}
  toDo: [The init container wait of web is not imported, a sidecar has no envFrom, a sidecar has no health check, seems to hold a secret]
Root:
  reason: The container's user wins over the pod's.
  container: "securityContext: {runAsUser: 0, privileged: true, readOnlyRootFilesystem: true, capabilities: {add: [NET_ADMIN]}}"
  pod: "securityContext: {runAsUser: 5, fsGroup: 7, supplementalGroups: [9]}, serviceAccountName: robot"
  want: {runAsUser: 1000, runAsGroup: 7}
  toDo: [ran as root, The field privileged, The field readOnlyRootFilesystem, NET_ADMIN, The field supplementalGroups, the ServiceAccount robot]
PlanByCPU:
  reason: A plan has the CPU that was asked for, too.
  container: "resources: {requests: {cpu: 1}, limits: {memory: 64Mi, example.com/gpu: 1}}"
  want: {plan: large}
  toDo: [The field example.com/gpu]
  noToDo: no limit on the memory
NoLimit:
  reason: A plan is a limit, which the program did not have.
  want: {plan: medium}
  toDo: [stops it at 1024 MiB]
OldAutoscaler:
  reason: Half of 50m is a quarter of the small plan's 100m.
  spec: "replicas: 5"
  container: "resources: {requests: {cpu: 50m}, limits: {memory: 64Mi}}"
  beside:
  - |
    {apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: h},
     spec: {scaleTargetRef: {kind: Deployment, name: web}, maxReplicas: 9, targetCPUUtilizationPercentage: 50}}
  want: {replicas: null, autoscaling: {minReplicas: 1, maxReplicas: 9, cpuPercent: 25}}
  toDo: ["web has 5 pods, and the App starts with 1"]
OtherMetrics:
  reason: An amount becomes a share of the plan.
  container: "resources: {limits: {memory: 256Mi}}"
  beside:
  - |
    {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: h},
     spec: {scaleTargetRef: {kind: Deployment, name: web}, maxReplicas: 3, behavior: {scaleDown: {selectPolicy: Disabled}},
            metrics: [{type: Resource, resource: {name: memory, target: {averageValue: 192Mi}}}, {type: External}]}}
  want: {autoscaling: {minReplicas: 1, maxReplicas: 3, memoryPercent: 75}}
  toDo: [A metric of the type External, The field behavior]
Stopped:
  reason: A Deployment that is scaled to zero must not come back to life.
  spec: "replicas: 0, strategy: {type: Recreate}"
  pod: "terminationGracePeriodSeconds: 7200"
  want: {suspended: true, stopTimeout: 3600s}
  toDo: [an App has an hour at most, If two must never run at once]
UnknownFields:
  reason: A field that the import has never heard of is not dropped in silence.
  container: "novelty: 1, workingDir: /srv, lifecycle: {preStop: {sleep: {seconds: 5}}}, imagePullPolicy: Always"
  pod: "hostAliases: [{ip: 10.0.0.1}]"
  spec: "future: x"
  toDo: [The field novelty, The field workingDir, The field preStop, no longer pulled, The field hostAliases, The field future]
Selectors:
  reason: What finds the pods by their labels will not find the App's.
  served: true
  beside:
  - "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: db}, spec: {ingress: [{from: [{podSelector: {matchLabels: {app: web}}}]}]}}"
  - "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: b}, spec: {selector: {matchLabels: {app: web}}}}"
  - "{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: r}, spec: {rules: [{backendRefs: [{name: web}]}]}}"
  - "{apiVersion: extensions/v1beta1, kind: Ingress, metadata: {name: old}}"
  - "{apiVersion: v1, kind: Pod, metadata: {name: web-1, ownerReferences: [{kind: ReplicaSet, name: web, controller: true}]}}"
  toDo: [The NetworkPolicy db names the pods of web, The PodDisruptionBudget b, The HTTPRoute r, The Ingress old (extensions/v1beta1)]
  noToDo: The Pod web-1
GuardedExactPath:
  reason: The App's / would serve the guarded path to all, at its default host too.
  rules: *root
  beside:
  - |
    {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: admin, annotations: {nginx.ingress.kubernetes.io/auth-type: basic}},
     spec: {rules: [{host: a.test, http: {paths: [{path: /admin, pathType: Exact, backend: {service: {name: web, port: {number: 80}}}}]}}]}}
  want: {type: Private, domains: null}
  toDo: [The Ingress admin has the annotation nginx.ingress.kubernetes.io/auth-type]
GuardOfAnother:
  reason: An Ingress that leads elsewhere says nothing about these pods.
  rules: *root
  beside:
  - |
    {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: admin, annotations: {nginx.ingress.kubernetes.io/auth-type: basic}},
     spec: {defaultBackend: {service: {name: admin, port: {number: 80}}}}}
  want: {type: Web, domains: [a.test]}
InternalHost:
  reason: The default host is public, and this one is not.
  rules: "[{host: admin.acme.internal, http: {paths: [{path: /, $web}]}}]"
  want: {type: Private, domains: null}
  toDo: [The host admin.acme.internal seems not to be public]
InternalEntryPoint:
  reason: Traefik tells its listeners apart by entry point, and not by class.
  rules: *root
  annotations: "{traefik.ingress.kubernetes.io/router.entrypoints: internal}"
  want: {type: Private}
Rewrite:
  reason: Each controller has its own word for a rewrite.
  rules: *root
  annotations: "{haproxy.org/path-rewrite: /v1}"
  want: {type: Private}
GuardOnTheService:
  reason: Google's proxy for signing in is set on the Service.
  rules: &other "[{host: a.test, http: {paths: [{path: /, backend: {service: {name: other, port: {number: 443}}}}]}}]"
  beside:
  - "{apiVersion: v1, kind: Service, metadata: {name: other, annotations: {cloud.google.com/backend-config: iap}}, spec: {selector: {app: web}, ports: [{port: 443}]}}"
  want: {type: Private}
  toDo: [The Service other has the annotation cloud.google.com/backend-config]
TLSToThePods:
  reason: An App's route would send plain requests to a port that speaks TLS.
  rules: *other
  beside: ["{apiVersion: v1, kind: Service, metadata: {name: other}, spec: {selector: {app: web}, ports: [{name: https, port: 443, targetPort: 8443}]}}"]
  want: {type: Private, port: 8443}
  toDo: [The Service other has TLS to its pods]
PasswordAfterAVariable:
  reason: A user that is a variable does not hide the password, and a password that is one is no secret.
  container: |
    env: [{name: U, value: shop}, {name: A, value: "postgres://$(U):hunter2@db/x"}, {name: B, value: "$(U):hunter2@tcp(db)/x"},
          {name: C, value: "postgres://$(U):$(U)@db:5432/x"}]
  want:
    env: [{name: U, value: shop}, {name: A, fromSecret: {name: web-app-secrets, key: A}}, {name: B, fromSecret: {name: web-app-secrets, key: B}},
          {name: C, template: "postgres://$(U):$(U)@db:5432/x"}]
LowerCaseKeys:
  reason: The keys of envFrom may be in lower case, as those of a Cluster's Secret are.
  container: "envFrom: [{secretRef: {name: s}}], env: [{name: URL, value: 'postgres://$(username):$(password)@db'}], args: [--host=$(host)]"
  want: {env: [{name: URL, template: "postgres://$(username):$(password)@db"}]}
  toDo: ["has $(host), which an App does not expand"]
ShellSubstitution:
  reason: In a script, a word in lower case is a command.
  container: "envFrom: [{secretRef: {name: s}}], command: [sh, -ec], args: [echo $(date)]"
  want: {args: [echo $(date)]}
  noToDo: does not expand
LostSources:
  reason: A template is refused if it names a variable of an envFrom that is not imported, or one of a Service.
  container: |
    envFrom: [{prefix: A_, secretRef: {name: s}}], env: [{name: ONE, value: $(A_HOST)}, {name: TWO, value: "redis://$(REDIS_SERVICE_HOST)"}]
  sidecar: "{name: proxy, image: 'proxy:1', envFrom: [{configMapRef: {name: c}}], env: [{name: THREE, value: $(HOST)/x}]}"
  want: {env: null, sidecars: [{name: proxy, image: "proxy:1"}]}
  toDo: [it is made of A_HOST, it is made of REDIS_SERVICE_HOST, it is made of HOST]
PortBehindAProxy:
  reason: The program's port is not the App's, which is the proxy's.
  served: true
  container: "args: [--port=$(PORT)], env: [{name: PORT, value: '8000'}, {name: SELF, value: 'http://localhost:$(PORT)'}]"
  want: {port: 3000, args: [--port=8000], env: null}
  toDo: [it is made of PORT]
MetricsComeFirst:
  reason: The program gets the App's port as PORT, and gRPC-Web is plain HTTP.
  beside:
  - "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{name: metrics, port: 9090}, {name: grpc-web, port: 8080}]}}"
  want: {port: 8080, ports: [{name: metrics, port: 9090}], protocol: null}
PortInAVariable:
  reason: Of several ports, the one in PORT keeps the program where it was.
  served: true
  container: "env: [{name: PORT, value: '9000'}]"
  want: {port: 9000, ports: [{name: tcp-3000, port: 3000}]}
  noToDo: PORT of
GroupZero:
  reason: An image for any user has files that belong to the group 0.
  pod: "securityContext: {runAsGroup: 0}"
  want: {runAsGroup: 0}
ReadOnlyClaim:
  reason: Something else writes to a claim that is only read, and will not write to the disk.
  container: "volumeMounts: [{name: d, mountPath: /models, readOnly: true}]"
  pod: "volumes: [{name: d, persistentVolumeClaim: {claimName: data}}]"
  toDo: [/models was only read]
PullSecretTwice:
  reason: A chart may name one twice or leave one blank, which a pod allows and an App does not.
  pod: "imagePullSecrets: [{name: registry}, {name: registry}, {name: ''}]"
  want: {imagePullSecrets: [{name: registry}]}
PasswordInAProbe:
  reason: A command is copied as it is, so a password in it is pointed out.
  container: "readinessProbe: {exec: {command: [redis-cli, -a, abc, ping]}}"
  toDo: [seems to hold a secret]
UnknownKey:
  reason: The keys of envFrom are not known, and a template that names none of them would keep the App from starting.
  container: "envFrom: [{configMapRef: {name: c}}], env: [{name: A, value: $(THEME) on $(date)}]"
  want: {env: [{name: A, template: $(THEME) on $$(date)}]}
  toDo: [$(date) in the container web of web is taken for plain text]
