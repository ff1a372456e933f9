package preview

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"allotment.dev/allotment/fn/untyped"
)

// simulateDNSEndpoint stands in for external-dns, which writes no conditions.
func simulateDNSEndpoint(_ *World, o *unstructured.Unstructured) {
	untyped.Ensure(o.Object, "status")["observedGeneration"] = o.GetGeneration()
}
