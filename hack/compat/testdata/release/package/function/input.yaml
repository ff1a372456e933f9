apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: inputs.example.com}
spec:
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties: {domain: {type: string}}
