# Copies a PostgreSQL database in from elsewhere, once. The binding orders-database appears when the copy is whole.
apiVersion: v1
kind: Secret
metadata:
  name: old-database
stringData:
  uri: postgres://shop:replace-me@db.example.com:5432/shop?sslmode=require
---
apiVersion: allotment.dev/v1alpha1
kind: Database
metadata:
  name: orders
spec:
  import: {secret: old-database, key: uri}
  extensions: [citext] # those that the source uses
