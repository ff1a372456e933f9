# TODO: The CronJob nightly (batch/v1) is not imported. Keep it, and check whether it names something that has moved.
---
# TODO: The App shop-app runs beside the Deployment shop, and gets requests for its domains once it is up. To try it first, apply it without spec.domains. Then follow "Move a host to an App" in docs/routing.md, and delete the Deployment last.
# TODO: shop-app reads the same objects as shop: Secret registry, ConfigMap shop-settings, Secret shop-keys. Keep them when you remove the Deployment; helm uninstall and a GitOps tool's pruning would delete those that came with it.
# TODO: Secret values are not imported. Import again with --secrets and apply what that prints, or supply them: kubectl -n team create secret generic shop-app-secrets --from-literal=ADMIN_PASSWORD=...
# TODO: These annotations of the pods of shop are not imported: vault.example.com/token. If one is needed, your platform team can add it with an overlay.
# TODO: The field nodeSelector of the pods of shop is not imported: where pods run is part of a plan. Ask your platform team for one with this placement.
# TODO: The init container migrate of shop becomes preDeploy, which runs once for each release, with the App's plan, user and variables. Check that no pod needs it for itself.
# TODO: POD_IP of the container shop of shop is not imported: an App cannot read its pod's status.podIP. The pod's name is in HOSTNAME.
# TODO: An App's containers have the same files, so the volume keys is now also at /etc/keys in: metrics. Check that it may be, and hides nothing there.
# TODO: An App's containers have the same files, so the volume settings is now also at /etc/site.conf in: metrics. Check that it may be, and hides nothing there.
# TODO: The Service shop stays as it is, and leads to the Deployment. Once the App is healthy, send its callers there: kubectl -n team patch service shop --type=json -p '[{"op":"replace","path":"/spec/selector","value":{"allotment.dev/kind":"App","allotment.dev/name":"shop-app","app.kubernetes.io/component":"server"}},{"op":"replace","path":"/spec/ports/1/targetPort","value":3000}]'
# TODO: These annotations of the Ingress shop are not imported: nginx.ingress.kubernetes.io/proxy-body-size. If one is needed, your platform team can add it with an overlay.
# TODO: The Ingress shop has the class nginx, and the App's routes have the platform's. If that is another, its address is another too, and DNS has to follow.
# TODO: The certificates of the Ingress shop are not imported: an App's come from the platform's clusterIssuer or Gateway. Keep the Ingress until the App has its own.
apiVersion: allotment.dev/v1alpha1
kind: App
metadata:
  name: shop-app
  namespace: team
spec:
  type: Web
  image: registry.example.com/shop:1.4
  imagePullSecrets: [{name: registry}]
  args: [serve, --port=3000, --log=info]
  port: 3000
  ports: [{name: metrics, port: 9100}]
  plan: medium
  autoscaling:
    minReplicas: 2
    maxReplicas: 6
    cpuPercent: 40
  runAsUser: 1001
  runAsGroup: 0
  stopTimeout: 90s
  healthCheck: {path: /healthz, host: shop.example.org}
  domains:
  - shop.example.org
  - www.example.org
  preDeploy:
    command: [./manage.py, migrate]
  sidecars:
  - name: metrics
    image: registry.example.com/exporter:2
    args: ['--listen=:9100']
  scratch: [/tmp]
  files:
  - mountPath: /etc/keys
    secret: shop-keys
  - mountPath: /etc/site.conf
    configMap: shop-settings
    key: site.conf
  envFrom:
  - configMap: shop-settings
  env:
  - name: LOG_LEVEL
    value: info
  - name: EMPTY
    value: ""
  - name: ADMIN_PASSWORD
    fromSecret: {name: shop-app-secrets, key: ADMIN_PASSWORD}
  - name: SESSION_KEY
    fromSecret: {name: shop-keys, key: session}
  - name: COLOURS
    fromConfigMap: {name: shop-settings, key: THEME}
  - name: SESSION_STORE
    template: redis://:$(SESSION_KEY)@sessions:6379
