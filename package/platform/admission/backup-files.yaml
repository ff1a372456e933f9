# Whoever may not delete a volume may not weaken the backups of a Bucket or an App, nor replace a disk's files with a backup's.
# Deleting the resource and making it again can end its backups, but not harm them: a shorter retention then starts a new archive.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: allotment-backup-files
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups: [allotment.dev]
      apiVersions: ["*"]
      resources: [apps, buckets]
      operations: [CREATE, UPDATE]
  variables:
  - name: exempt
    expression: authorizer.group('').resource('persistentvolumeclaims').namespace(request.namespace).check('delete').allowed()
  - name: old
    expression: "oldObject != null ? oldObject : dyn({'spec': {}})"
  - name: was
    expression: variables.old.spec.?disk.?backup.orValue(variables.old.spec.?backup.orValue({}))
  - name: is
    expression: object.spec.?disk.?backup.orValue(object.spec.?backup.orValue({}))
  validations:
  - expression: >-
      !has(variables.was.bucket) ||
      variables.is.?bucket == variables.was.?bucket && variables.is.?keySecret == variables.was.?keySecret || variables.exempt
    reason: Forbidden
    messageExpression: >-
      'Removing or redirecting backup needs the right to delete volumes in this namespace. Keep the bucket ' +
      variables.was.bucket + ' and the keySecret ' + variables.was.keySecret + ', or ask someone who has that right.'
  - expression: >-
      !has(variables.was.bucket) || !has(variables.is.bucket) || variables.is.retentionDays >= variables.was.retentionDays || variables.exempt
    reason: Forbidden
    messageExpression: >-
      'Shortening backup.retentionDays needs the right to delete volumes in this namespace. Set it to ' +
      string(variables.was.retentionDays) + ' or more, or ask someone who has that right.'
  # Creation counts too: a new App takes over the retained disk of its name.
  - expression: >-
      !object.spec.?disk.?restore.?request.hasValue() || object.spec.?disk.?restore == variables.old.spec.?disk.?restore || variables.exempt
    reason: Forbidden
    message: >-
      spec.disk.restore.request replaces the files of a disk, which needs the right to delete volumes in this namespace.
      Restore into an App of another name, with no request, or ask someone who has that right.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: allotment-backup-files
spec:
  policyName: allotment-backup-files
  validationActions: [Deny]
