# A kind that has the name of a built-in one, in another group.
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: {name: buckets.example.org}
spec:
  group: example.org
  scope: Namespaced
  names: {kind: Bucket, plural: buckets}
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
            properties: {deletionPolicy: {type: string, default: Retain}}
          status:
            type: object
            properties: {observedGeneration: {type: integer}, deletionPolicy: {type: string}, holdsData: {type: array, items: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: buckets.example.org}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: Bucket}
  mode: Pipeline
  pipeline:
  - step: allotment
    functionRef: {name: function-allotment}
    input:
      apiVersion: fn.allotment.dev/v1alpha1
      kind: Input
      blueprint:
        generate: [password]
        resources:
        - name: s3
          template: {apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket, metadata: {name: "${xr.metadata.name}"}, spec: {forProvider: {region: eu-west-1}}}
