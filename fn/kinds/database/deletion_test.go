package database_test

import "testing"

func TestAClusterThatArchivesGoesAfterItsServers(t *testing.T) {
	last := []string{"foregroundDeletion"}
	cases := map[string]struct {
		reason, spec string
		want         []string
	}{
		"Delete":    {"The last archiving needs the Cluster.", "deletionPolicy: Delete, backup: {bucket: vault}", last},
		"NoBackups": {"There is nothing to archive.", "deletionPolicy: Delete", nil},
		"Retain":    {"The Cluster does not go with the Database.", "backup: {bucket: vault}", nil},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			same(t, c.reason, c.want, settled(t, c.spec).cluster().Finalizers)
		})
	}
}

func TestTheOrderOfDeletionFollowsThePolicyAndRestartsNothing(t *testing.T) {
	w := settled(t, "backup: {bucket: vault}")
	servers := w.cluster().Spec

	w.change("deletionPolicy: Delete")
	same(t, "the finalizers under Delete", []string{"foregroundDeletion"}, w.cluster().Finalizers)
	same(t, "the Cluster's spec", servers, w.cluster().Spec)

	w.change("plan: absent")
	w.wantServing("InvalidSpec", "no plan")
	same(t, "the finalizers during a hold", []string{"foregroundDeletion"}, w.cluster().Finalizers)

	w.change("plan: small, deletionPolicy: Retain")
	same(t, "the finalizers under Retain", nil, w.cluster().Finalizers)
}
