package database

import (
	"time"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// annotationNudged, on a Cluster, says when its primary was last asked to look at its roles again.
const annotationNudged = "allotment.dev/nudged-at"

const nudgeEvery = 10 * time.Second

// nudging reports whether the primary needs an event. It compares its roles only when the Cluster changes, and changes nothing
// in the Cluster after a grant or a revocation, a repeated error, or a try while PostgreSQL was busy starting. Left alone, it
// would list those roles as pending for good.
func (d *database) nudging() bool {
	return d.cluster.rolesPending() && d.cluster.readyInstances() > 0 && !d.cluster.hibernating()
}

// nudge changes the Cluster every so often while the primary needs an event, and leaves no trace afterwards.
func (d *database) nudge(c *cnpg.Cluster) {
	if !d.nudging() {
		delete(c.Annotations, annotationNudged)
		return
	}
	last := timeOf(d.cluster.Annotation(annotationNudged))
	if d.req.Now.Sub(last).Abs() >= nudgeEvery {
		last = d.req.Now
	}
	metav1.SetMetaDataAnnotation(&c.ObjectMeta, annotationNudged, last.UTC().Format(time.RFC3339))
}
