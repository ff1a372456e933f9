package database

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
)

// quotaFailure says which quota keeps a missing server from being created. The operator only writes that refusal to its own log,
// so it is worked out here.
func (d *database) quotaFailure() *kind.Problem { return d.overQuota(d.nextServerNeeds()) }

func volumeNeeds(count int64, size resource.Quantity) map[string]resource.Quantity {
	return map[string]resource.Quantity{
		"persistentvolumeclaims": *resource.NewQuantity(count, resource.DecimalSI),
		"requests.storage":       *resource.NewQuantity(count*size.Value(), size.Format),
	}
}

func (d *database) overQuota(needs map[string]resource.Quantity) *kind.Problem {
	for _, quota := range d.req.List("v1", "ResourceQuota", nil) {
		if quota.At("spec", "scopes").Exists() || quota.At("spec", "scopeSelector").Exists() {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(needs)) {
			hard, need := quota.Text("status", "hard", name), needs[name]
			total := quantity(quota.Text("status", "used", name))
			total.Add(need)
			switch {
			case hard == "":
			case need.IsZero():
				return kind.Problemf(v1alpha1.ReasonQuotaExceeded,
					"The ResourceQuota %s counts %s, which the plan does not set. Ask the platform team for a plan that does.", quota.Name(), name)
			case total.Cmp(quantity(hard)) > 0:
				return kind.Problemf(v1alpha1.ReasonQuotaExceeded,
					"The ResourceQuota %s has no room: it allows %s of %s, and %s more is needed. Free some, ask for "+
						"less, or ask the platform team for more.", quota.Name(), hard, name, &need)
			}
		}
	}
	return nil
}

// nextServerNeeds returns the least that the missing pod and volume would count against a quota, by the quota's names.
func (d *database) nextServerNeeds() map[string]resource.Quantity {
	c, one := d.cluster, resource.MustParse("1")
	needs := map[string]resource.Quantity{}
	if c.Int("status", "pvcCount") < int64(c.instances()) {
		needs = volumeNeeds(1, quantity(c.size()))
	}

	alive := int32(0)
	for _, pod := range d.pods() {
		if phase := pod.Text("status", "phase"); pod.Label(labelPodRole) != "pooler" && phase != "Succeeded" && phase != "Failed" {
			alive++
		}
	}
	if alive >= c.instances() {
		return needs
	}
	needs["pods"] = one
	for part, sidecar := range map[string]corev1.ResourceList{"requests": sidecarSize().Requests, "limits": sidecarSize().Limits} {
		for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
			need := quantity(c.Text("spec", "resources", part, string(name)))
			if c.archive() != "" || c.recovering() {
				need.Add(sidecar[name])
			}
			needs[part+"."+string(name)] = need
		}
	}
	needs["cpu"], needs["memory"] = needs["requests.cpu"], needs["requests.memory"]
	return needs
}
