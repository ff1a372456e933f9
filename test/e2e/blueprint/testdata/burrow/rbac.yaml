apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: burrows.example.org:edit
  labels: {allotment.dev/aggregate-to-tenant: "true"}
rules:
- {apiGroups: [example.org], resources: [burrows], verbs: [get, list, watch, create, update, patch, delete]}
