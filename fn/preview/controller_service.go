package preview

import (
	"crypto/sha256"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"allotment.dev/allotment/fn/untyped"
)

// simulateService allocates a cluster IP, from the UID so that a Service made again gets another.
func simulateService(_ *World, o *unstructured.Unstructured) {
	if text(o, "spec", "clusterIP") != "" || text(o, "spec", "type") == "ExternalName" {
		return
	}
	sum := sha256.Sum256([]byte(o.GetUID()))
	untyped.Ensure(o.Object, "spec")["clusterIP"] = fmt.Sprintf("10.96.%d.%d", sum[0], max(sum[1], 1))
}
