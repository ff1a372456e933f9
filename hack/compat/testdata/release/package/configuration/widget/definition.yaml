apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  enforcedCompositionRef: {name: standard}
  names: {kind: Widget, listKind: Widgets, plural: widgets, singular: widget, shortNames: [wg], categories: [things]}
  versions:
  - name: v1
    served: true
    subresources: {scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties: {size: {type: integer}}
