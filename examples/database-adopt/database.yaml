# Takes the Cluster over as it is, and publishes the binding orders-database with the password that it has.
apiVersion: allotment.dev/v1alpha1
kind: Database
metadata:
  name: orders
spec:
  adopt: {cluster: shop-pg}
  instances: 2 # as many as the Cluster has
