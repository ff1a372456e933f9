---
apiVersion: allotment.dev/v1alpha1
kind: DNSRecord
metadata:
  creationTimestamp: "2026-03-01T12:00:00Z"
  labels:
    crossplane.io/composite: www
  name: www
  namespace: team
  uid: 3673e690-180b-5463-82e7-ec8baf4197e3
spec:
  targets:
  - 192.0.2.1
  ttl: 300
  type: A
status:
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
  fqdn: www.team.apps.example.com
---
apiVersion: externaldns.k8s.io/v1alpha1
kind: DNSEndpoint
metadata:
  annotations:
    allotment.dev/group: allotment.dev
    crossplane.io/composition-resource-name: record/record-4c5e4ae2ee
  labels:
    allotment.dev/kind: DNSRecord
    allotment.dev/name: www
    app.kubernetes.io/component: dnsrecord
    app.kubernetes.io/instance: www.dnsrecord
    app.kubernetes.io/managed-by: allotment
    app.kubernetes.io/name: www
    crossplane.io/composite: www
  name: record-4c5e4ae2ee
  namespace: team
  ownerReferences:
  - apiVersion: allotment.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: DNSRecord
    name: www
    uid: 3673e690-180b-5463-82e7-ec8baf4197e3
spec:
  endpoints:
  - dnsName: www.team.apps.example.com
    recordTTL: 300
    recordType: A
    targets:
    - 192.0.2.1
