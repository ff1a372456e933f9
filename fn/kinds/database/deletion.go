package database

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
)

// archiverFinalizers keeps a Cluster that archives until its servers have stopped. PostgreSQL archives the end of its log as it stops,
// and the operator's archive command fails once the Cluster is gone. With this finalizer the garbage collector deletes the pods first,
// whichever way the Database was deleted, and then takes the finalizer off by itself.
//
// The admission policy allotment-last-archive keeps the rest of what that command needs.
func (d *database) archiverFinalizers() []string {
	if d.spec.DeletionPolicy != v1alpha1.DeletionDelete {
		return nil
	}
	return []string{metav1.FinalizerDeleteDependents}
}
