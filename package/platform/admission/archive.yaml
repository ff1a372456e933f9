# A Cluster that is copied from another namespace or cluster still names its
# original's archive, and may arrive long before its Database. CloudNativePG
# starts no server until it has written the Cluster's status, so that write
# waits until Allotment has given the copy an archive of its own. Pods are let
# in, since a backup tool may need them to fill the volumes. A copy that
# already runs must not be given its original's archive again by a later export.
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
      resources: [clusters, clusters/status]
      operations: [UPDATE]
  matchConditions:
  - name: archives
    expression: object.spec.?plugins.orValue([]).exists(p, p.name == 'barman-cloud.cloudnative-pg.io')
  variables:
  - name: mark
    expression: object.metadata.?annotations[?'allotment.dev/archive-namespace-uid'].orValue('')
  - name: here
    expression: variables.mark == dyn(namespaceObject.metadata).uid
  - name: store
    expression: object.metadata.?labels[?'allotment.dev/name'].orValue('') + '.database-backup'
  # The archives that the Cluster names after this request, and before it. An
  # adopted Cluster may have one of its own, in another store and of any name.
  - name: archives
    expression: >-
      [object, oldObject].map(o, o.spec.?plugins.orValue([]).map(p,
        p.?parameters.?barmanObjectName.orValue('') == variables.store, p.?parameters.?serverName.orValue('')))
  validations:
  # The first release left no mark. A copy of one of its Clusters has neither a status nor an owner.
  - expression: >-
      request.?subResource.orValue('') != 'status' || variables.here ||
      variables.mark == '' && (has(oldObject.status) || has(oldObject.metadata.ownerReferences))
    reason: Forbidden
    message: >-
      This Cluster is a copy, and would write to its original's archive. It starts once its Database has been applied
      in this namespace.
  - expression: >-
      variables.archives[0].all(name, name == '' || name in variables.archives[1] ||
        name.startsWith(request.namespace + '.') && (variables.here || variables.mark == ''))
    reason: Forbidden
    message: >-
      This Cluster would write to the archive of a Database elsewhere. To refresh a copy, delete it and copy it anew.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: allotment-archive
spec:
  policyName: allotment-archive
  validationActions: [Deny]
