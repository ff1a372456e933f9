# Crossplane acts with wide rights on what these fields say: which Composition
# to run, which objects are the children, and whether to reconcile at all. They
# are left to those who may change Compositions, which includes Crossplane.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: allotment-machinery
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups: ["*"]
      apiVersions: ["*"]
      resources: ["*", "*/status"]
      operations: [CREATE, UPDATE]
      scope: Namespaced
    # Keeps the policy off the cluster's busiest writes, none of which is a composite resource.
    excludeResourceRules:
    - apiGroups: ["", apps, authorization.k8s.io, autoscaling, batch, coordination.k8s.io, discovery.k8s.io, events.k8s.io]
      apiVersions: ["*"]
      resources: ["*/*"]
      operations: ["*"]
  matchConditions:
  # This sees objects of any shape, and an error would refuse them.
  - name: composite
    expression: >-
      request.resource.group == 'allotment.dev' ||
      [object, oldObject].exists(o, o != null && type(o.?spec.orValue(null)) == map && has(o.spec.crossplane))
  variables:
  - name: old
    expression: "oldObject != null ? oldObject : dyn({})"
  - name: platform
    expression: authorizer.group('apiextensions.crossplane.io').resource('compositions').check('update').allowed()
  # Has the tenant or the agent role, and not edit.
  - name: confined
    expression: >-
      authorizer.group('allotment.dev').resource('apps').namespace(request.namespace).check('create').allowed() &&
      !authorizer.group('').resource('pods').namespace(request.namespace).check('create').allowed()
  # A blueprint's kind in another group is known by its Serving condition. Other composite resources are left alone.
  - name: exempt
    expression: >-
      variables.platform || !(request.resource.group == 'allotment.dev' ||
      variables.old.?status.?conditions.orValue([]).exists(c, c.?type.orValue('') == 'Serving') || variables.confined)
  - name: changedKeys
    expression: >-
      ['labels', 'annotations'].map(field,
        [dyn(object).metadata[?field].orValue({}), variables.old.?metadata[?field].orValue({})]
      ).map(pair, pair[0].filter(k, pair[0][?k] != pair[1][?k]) + pair[1].filter(k, !(k in pair[0])))
  - name: reservedKeys
    expression: >-
      (variables.changedKeys[0] + variables.changedKeys[1]).filter(k,
        (k.startsWith('crossplane.io/') && k != 'crossplane.io/reconcile-requested-at' &&
          !(k == 'crossplane.io/composite' && oldObject == null && dyn(object).metadata.?labels[?k].orValue('') == request.name)) ||
        k in ['allotment.dev/kind', 'allotment.dev/group', 'allotment.dev/name', 'allotment.dev/retain', 'allotment.dev/holds',
          'allotment.dev/last-desired', 'allotment.dev/adopted'])
  # kubectl replace --force deletes a resource and then creates it from an export, so refusing that would leave nothing. What an
  # export has chooses nothing: under Automatic, Crossplane replaces the revision. A reference gives no hold on an object either:
  # Crossplane deletes only what the resource controls, and the function adopts only what is marked as the resource's.
  # Crossplane starts to watch each kind that is referred to, and stalls on one that it may not list, so the kinds are named too.
  - name: childKinds
    expression: >-
      {
        'v1': ['ConfigMap', 'PersistentVolumeClaim', 'Secret', 'Service', 'ServiceAccount'],
        'allotment.dev/v1alpha1': ['App', 'Bucket', 'Cache', 'Database', 'DNSRecord', 'Queue', 'Task'],
        'apps/v1': ['Deployment'],
        'autoscaling/v2': ['HorizontalPodAutoscaler'],
        'barmancloud.cnpg.io/v1': ['ObjectStore'],
        'batch/v1': ['CronJob', 'Job'],
        'externaldns.k8s.io/v1alpha1': ['DNSEndpoint'],
        'gateway.networking.k8s.io/v1': ['HTTPRoute'],
        'networking.k8s.io/v1': ['Ingress', 'NetworkPolicy'],
        'objectbucket.io/v1alpha1': ['ObjectBucketClaim'],
        'policy/v1': ['PodDisruptionBudget'],
        'postgresql.cnpg.io/v1': ['Backup', 'Cluster', 'Database', 'Pooler', 'ScheduledBackup']
      }
  - name: asExported
    expression: >-
      oldObject == null && [object.spec.crossplane].all(c,
        c.all(k, k in ['compositionRef', 'compositionRevisionRef', 'compositionUpdatePolicy', 'resourceRefs']) &&
        (!has(c.compositionRef) || c.compositionRef.name == request.resource.resource + '.' + request.resource.group) &&
        c.?compositionUpdatePolicy.orValue('Automatic') == 'Automatic' &&
        c.?resourceRefs.orValue([]).all(r, r.kind in dyn(variables.childKinds)[?r.apiVersion].orValue([]) &&
          [r.?name.orValue('') + '.'].all(name, name.startsWith(request.name + '.') || name.startsWith(request.name + '-') ||
            r.kind == 'Cluster' && request.kind.kind == 'Database' && name == string(object.spec.?adopt.?cluster.orValue('')) + '.')))
  validations:
  - expression: object.?spec.?crossplane == variables.old.?spec.?crossplane || variables.asExported || variables.exempt
    reason: Forbidden
    message: >-
      spec.crossplane is set by Crossplane. Leave it out of the file, and use kubectl apply.
  - expression: size(variables.reservedKeys) == 0 || variables.exempt
    reason: Forbidden
    messageExpression: >-
      'the label or annotation ' + string(variables.reservedKeys[0]) + ' is reserved for the platform. Leave it out of the file.'
  - expression: request.?subResource.orValue('') != 'status' || variables.exempt
    reason: Forbidden
    message: The status is written by Crossplane alone. Change the spec instead.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: allotment-machinery
spec:
  policyName: allotment-machinery
  validationActions: [Deny]
