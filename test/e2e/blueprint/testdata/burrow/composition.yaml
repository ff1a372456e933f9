apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: burrows.example.org}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: Burrow}
  mode: Pipeline
  pipeline:
  - step: allotment
    functionRef: {name: function-allotment}
    input:
      apiVersion: fn.allotment.dev/v1alpha1
      kind: Input
      blueprint:
        resources:
        - name: inner
          when: ${xr.spec.levels > 0}
          forEach: [0, 1, 2, 3, 4]
          template:
            apiVersion: example.org/v1
            kind: Burrow
            metadata: {name: "${xr.metadata.name}-${item}"}
            spec: {levels: "${xr.spec.levels - 1}"}
