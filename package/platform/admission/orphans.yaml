# Deleting a resource with --cascade=orphan takes its owner reference off each
# child. A reconcile that is under way would put it back, and the garbage
# collector would then delete the child. When the function means to adopt a
# child, it changes the annotation allotment.dev/adopted.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: allotment-orphans
spec:
  failurePolicy: Fail
  matchConstraints:
    objectSelector:
      matchExpressions:
      - {key: allotment.dev/kind, operator: Exists}
    resourceRules:
    - apiGroups: ["*"]
      apiVersions: ["*"]
      resources: ["*"]
      operations: [UPDATE]
      scope: Namespaced
  matchConditions:
  - name: child-without-a-controller
    expression: >-
      oldObject.metadata.?annotations[?'allotment.dev/last-desired'].hasValue() &&
      !oldObject.metadata.?ownerReferences.orValue([]).exists(o, o.?controller.orValue(false))
  # A ReplicaSet has its Deployment's marks, and a Deployment may adopt it. A function
  # that sends no group does not count adoptions either, and so is left alone.
  - name: given-to-its-resource
    expression: >-
      object.metadata.?ownerReferences.orValue([]).exists(o, o.?controller.orValue(false) &&
        o.kind == object.metadata.?labels[?'allotment.dev/kind'].orValue('') &&
        o.apiVersion.startsWith(object.metadata.?annotations[?'allotment.dev/group'].orValue('') + '/'))
  validations:
  - expression: >-
      !(object.metadata.?annotations[?'allotment.dev/adopted'].orValue('') in
        ['', oldObject.metadata.?annotations[?'allotment.dev/adopted'].orValue('')])
    reason: Forbidden
    message: >-
      This object was orphaned, and its earlier owner would have it deleted. Apply the resource again, and it adopts the object.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: allotment-orphans
spec:
  policyName: allotment-orphans
  validationActions: [Deny]
