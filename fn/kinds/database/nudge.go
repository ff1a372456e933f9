package database

import "time"

// annotationNudged, on a Cluster, says when its primary was last asked to look at its roles again.
const annotationNudged = "allotment.dev/nudged-at"

const nudgeEvery = 10 * time.Second

// nudging reports whether the primary needs an event. It compares its roles only when the Cluster changes, and changes nothing
// in the Cluster after a grant or a revocation, a repeated error, or a try while PostgreSQL was busy starting. Left alone, it
// would list those roles as pending for good.
func (d *database) nudging() bool {
	return d.cluster.rolesPending() && d.cluster.readyInstances() > 0 && !d.cluster.hibernating()
}

// nudgedAt returns annotationNudged. It changes every so often while the primary needs an event, and is "" afterwards.
func (d *database) nudgedAt() string {
	if !d.nudging() {
		return ""
	}
	last := timeOf(d.cluster.Annotation(annotationNudged))
	if d.req.Now.Sub(last).Abs() >= nudgeEvery {
		last = d.req.Now
	}
	return textOf(last)
}
