# A CloudNativePG Cluster that was written by hand, and is running already. The annotation is its consent, which a tenant cannot give.
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: shop-pg
  annotations:
    allotment.dev/adopt-by: orders
spec:
  instances: 2
  imageName: ghcr.io/cloudnative-pg/postgresql:17.12-system-trixie
  storage: {size: 20Gi}
  bootstrap:
    initdb: {database: shop, owner: shop}
