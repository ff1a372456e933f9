package preview

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"allotment.dev/allotment/fn/untyped"
)

// simulateAutoscaler brings a Deployment's count within the autoscaler's bounds, as happens under no load. Like the real one,
// it leaves alone what has been scaled to zero.
func simulateAutoscaler(w *World, o *unstructured.Unstructured) {
	kind, _ := field(o, "spec", "scaleTargetRef", "kind").(string)
	name, _ := field(o, "spec", "scaleTargetRef", "name").(string)
	target := w.Get(Ref{Group: "apps", Kind: kind, Namespace: o.GetNamespace(), Name: name})
	if target == nil {
		return
	}
	count, stated := field(target, "spec", "replicas").(int64)
	if !stated {
		count = 1
	}
	least, _ := field(o, "spec", "minReplicas").(int64)
	most, _ := field(o, "spec", "maxReplicas").(int64)
	if wanted := min(max(count, least, 1), most); count != 0 && wanted != count {
		untyped.Ensure(target.Object, "spec")["replicas"] = wanted
		w.write(target)
	}
}
