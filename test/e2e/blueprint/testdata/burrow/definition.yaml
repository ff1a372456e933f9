apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: {name: burrows.example.org}
spec:
  group: example.org
  scope: Namespaced
  names: {kind: Burrow, plural: burrows, categories: [allotment]}
  versions:
  - name: v1
    served: true
    referenceable: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              levels: {type: integer}
          status:
            type: object
            properties:
              observedGeneration: {type: integer}
