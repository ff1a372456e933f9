package database

import (
	"cmp"
	"slices"
	"time"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/volume"
	"allotment.dev/allotment/fn/object"
)

const (
	// annotationGrowing is on a Cluster from the moment that it names until every volume has the Cluster's size.
	annotationGrowing = "allotment.dev/growing-since"

	// annotationValidation switches the operator's webhook off for a Cluster.
	annotationValidation = "cnpg.io/validation"
)

// While the API server refuses to grow a volume, the operator does nothing that comes later in its loop, such as replacing a lost
// pod. So it may only try for growthTry out of every growthPeriod.
const (
	growthTry    = time.Minute
	growthPeriod = 10 * time.Minute
)

// storage is the volume of each server.
type storage struct {
	findings

	size  resource.Quantity
	class *string

	growingSince time.Time
	// paused keeps the operator from growing the volumes.
	paused bool
	// takenBack says that size undoes a growth that never happened.
	takenBack bool
}

func (d *database) storage(r restore) storage {
	var s storage
	class := d.req.Settings.StorageClass
	if d.cluster.Exists() {
		class = d.cluster.Text("spec", "storage", "storageClass")
	}
	if class != "" {
		s.class = &class
	}

	has, wanted := d.cluster.size(), d.spec.Storage
	if !d.cluster.Exists() {
		wanted = cmp.Or(wanted, v1alpha1.Size(r.size))
	}
	s.growingSince = timeOf(d.cluster.Annotation(annotationGrowing))
	var claims []object.Object
	if !s.growingSince.IsZero() {
		// An adopted Cluster may have further volumes, for its log and its tablespaces.
		claims = slices.DeleteFunc(slices.Clone(d.req.List("v1", "PersistentVolumeClaim", d.names.pods())), func(claim object.Object) bool {
			return cmp.Or(claim.Label(labelClaimRole), claimOfData) != claimOfData
		})
	}
	requested := largestRequest(claims)
	if d.req.Now.Sub(s.growingSince) >= growthTry && len(claims) > 0 {
		has = requested.String() // A growth that has had its chance counts only as far as it got.
	}

	s.size, s.refusal = volume.Size("spec.storage", wanted, has)
	if !d.cluster.Exists() {
		return s
	}

	switch change := s.size.Cmp(quantity(d.cluster.size())); {
	case change > 0:
		s.growingSince = d.req.Now
	case change < 0:
		s.takenBack = true
	case !s.growingSince.IsZero():
		return d.followGrowth(s, claims)
	}
	return s
}

func (d *database) followGrowth(s storage, claims []object.Object) storage {
	if d.cluster.hibernating() {
		return s // Volumes grow when the servers are back.
	}
	grown := len(claims) > 0
	for _, claim := range claims {
		if s.size.Cmp(request(claim)) > 0 {
			return d.awaitResize(s, claim)
		}
		if capacity := claim.Text("status", "capacity", "storage"); capacity != "" && s.size.Cmp(quantity(capacity)) > 0 {
			grown = false
			if claim.Condition("ControllerResizeError").True() || claim.Condition("NodeResizeError").True() {
				s.problem = cmp.Or(s.problem, kind.FieldProblemf(v1alpha1.ReasonGrowthFailed, "spec.storage",
					"the storage driver cannot grow the volume from %s to %s. The database still works. "+
						"Show the platform team: kubectl describe pvc %s -n %s", capacity, &s.size, claim.Name(), d.req.Namespace))
			}
		}
	}
	if grown {
		s.growingSince = time.Time{}
		return s
	}
	s.problem = cmp.Or(s.problem, growing(s.size))
	return s
}

// awaitResize deals with a claim that does not ask for the new size yet.
func (d *database) awaitResize(s storage, claim object.Object) storage {
	elapsed := d.req.Now.Sub(s.growingSince)
	tryStarted := s.growingSince.Add(elapsed.Truncate(growthPeriod))
	s.paused = elapsed%growthPeriod >= growthTry
	s.changesAt = []time.Time{tryStarted.Add(growthTry), tryStarted.Add(growthPeriod)}
	if elapsed < growthTry {
		s.problem = cmp.Or(s.problem, growing(s.size))
		return s
	}
	s.problem = kind.FieldProblemf(v1alpha1.ReasonGrowthFailed, "spec.storage",
		"the volume stays at %s, since the cluster does not let it grow to %s: its storage class cannot expand, or the "+
			"namespace's quota is used up. The database still works, and this is tried again every %.0f minutes. Remove the field to keep the "+
			"volume as it is, or restore a backup into a larger Database.",
		new(request(claim)), &s.size, growthPeriod.Minutes())
	return s
}

func growing(size resource.Quantity) *kind.Problem {
	return kind.Problemf(v1alpha1.ReasonRollingOut, "The volumes are growing to %s.", &size)
}

func (s storage) apply(c *cnpg.Cluster) {
	c.Spec.StorageConfiguration.ResizeInUseVolumes = new(!s.paused)
	annotate(c, annotationGrowing, textOf(s.growingSince))
	if s.takenBack {
		// The webhook compares with the Cluster's last size and not with the volumes. It is back on in the next reconcile.
		annotate(c, annotationValidation, "disabled")
	}
}

// heldChanges ends what was only meant for a while. A held Cluster's size stays, so a growth to another size has not begun.
func (s storage) heldChanges(c cluster) []kind.Change {
	changes := []kind.Change{kind.SetAnnotation(kind.Steering, annotationValidation, "")}
	if s.size.Cmp(quantity(c.size())) == 0 && (!c.kept() || c.Annotation(annotationGrowing) != "") {
		changes = append(changes, kind.Set(kind.Steering, !s.paused, "spec", "storage", "resizeInUseVolumes"),
			kind.SetAnnotation(kind.Steering, annotationGrowing, textOf(s.growingSince)))
	}
	return changes
}

func largestRequest(claims []object.Object) resource.Quantity {
	var largest resource.Quantity
	for _, claim := range claims {
		if size := request(claim); size.Cmp(largest) > 0 {
			largest = size
		}
	}
	return largest
}

func request(claim object.Object) resource.Quantity {
	return quantity(claim.Text("spec", "resources", "requests", "storage"))
}

// quantity parses a size that the API server has accepted.
func quantity(text string) resource.Quantity {
	q, _ := resource.ParseQuantity(text)
	return q
}
