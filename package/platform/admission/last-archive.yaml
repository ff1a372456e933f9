# PostgreSQL archives the end of its log as it stops. To send it, the Barman
# Cloud sidecar reads the ObjectStore and the Secret of its keys, as the
# Cluster's ServiceAccount, and remembers them for about ten seconds.
# The garbage collector would remove all of these at the moment that it tells
# the pods to stop, so it is refused until the pods are gone. It tries again by
# itself, after pauses that double. Owner references could not do this: a
# deletion in the foreground passes through any owner that is going too, and
# the ServiceAccount and its Roles are the operators' objects. The Cluster is
# needed too, and the function gives it a finalizer for that.
# The policy runs once for each server of a Database in the namespace.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: allotment-last-archive
spec:
  # This only puts a deletion off. An error must not do so for good.
  failurePolicy: Ignore
  paramKind: {apiVersion: v1, kind: Pod}
  matchConstraints:
    objectSelector:
      matchExpressions:
      - {key: app.kubernetes.io/managed-by, operator: In, values: [allotment, cloudnative-pg, plugin-barman-cloud]}
    resourceRules:
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [secrets, serviceaccounts]
      operations: [DELETE]
    - apiGroups: [rbac.authorization.k8s.io]
      apiVersions: [v1]
      resources: [rolebindings, roles]
      operations: [DELETE]
    - apiGroups: [barmancloud.cnpg.io]
      apiVersions: [v1]
      resources: [objectstores]
      operations: [DELETE]
  matchConditions:
  - name: server-that-archives
    expression: params.spec.?initContainers.orValue([]).exists(c, c.name == 'plugin-barman-cloud')
  # Nothing would ever stop a pod that was orphaned, and an object without a controller is not being collected.
  - name: both-have-a-controller
    expression: >-
      [dyn(params), dyn(oldObject)].all(it, it.metadata.?ownerReferences.orValue([]).exists(o, o.?controller.orValue(false)))
  # Its user name differs between clusters. It names the UID of what it deletes, which kubectl, Crossplane and the deletion of a
  # namespace do not, and it may delete anything.
  - name: by-the-garbage-collector
    expression: >-
      dyn(request.options).?preconditions.?uid.hasValue() && authorizer.group('*').resource('*').check('delete').allowed()
  variables:
  - name: ofItsCluster
    expression: >-
      request.resource.resource in ['rolebindings', 'roles', 'serviceaccounts'] &&
      oldObject.metadata.ownerReferences.exists(o, params.metadata.ownerReferences.exists(p, p.uid == o.uid))
  # The right to read it tells the server from that of a later Database of the same name, which must not keep it.
  - name: ofItsArchive
    expression: >-
      request.resource.resource in ['objectstores', 'secrets'] &&
      oldObject.metadata.name == params.metadata.labels[?'allotment.dev/name'].orValue('') + '.database-backup' &&
      authorizer.serviceAccount(request.namespace, params.spec.serviceAccountName).group(request.resource.group)
        .resource(request.resource.resource).namespace(request.namespace).name(oldObject.metadata.name).check('get').allowed()
  validations:
  - expression: "!variables.ofItsCluster && !variables.ofItsArchive"
    reason: Forbidden
    messageExpression: >-
      'The pod ' + params.metadata.name + ' needs this to archive its last changes. It can be deleted once that pod is gone.'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: allotment-last-archive
spec:
  policyName: allotment-last-archive
  paramRef:
    selector:
      matchLabels: {allotment.dev/kind: Database, cnpg.io/podRole: instance}
    parameterNotFoundAction: Allow
  validationActions: [Deny]
