# A Cluster that is copied from another namespace or cluster still names its
# original's archive, and may arrive long before its Database. CloudNativePG
# starts no server until it has written the Cluster's status, so that write
# waits until Allotment has given the copy an archive of its own. Pods are let
# in, since a backup tool may need them to fill the volumes.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: allotment-archive
spec:
  failurePolicy: Fail
  matchConstraints:
    objectSelector:
      matchLabels: {allotment.dev/kind: Database}
    resourceRules:
    - apiGroups: [postgresql.cnpg.io]
      apiVersions: [v1]
      resources: [clusters/status]
      operations: [UPDATE]
  matchConditions:
  - name: archives
    expression: oldObject.spec.?plugins.orValue([]).exists(p, p.name == 'barman-cloud.cloudnative-pg.io')
  variables:
  - name: mark
    expression: oldObject.metadata.?annotations[?'allotment.dev/archive-namespace-uid'].orValue('')
  validations:
  # The first release left no mark. A copy of one of its Clusters has neither a status nor an owner.
  - expression: >-
      variables.mark != ''
      ? variables.mark == dyn(namespaceObject.metadata).uid
      : has(oldObject.status) || has(oldObject.metadata.ownerReferences)
    reason: Forbidden
    message: >-
      This Cluster is a copy, and would write to its original's archive. It starts once its Database has been applied
      in this namespace.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: allotment-archive
spec:
  policyName: allotment-archive
  validationActions: [Deny]
