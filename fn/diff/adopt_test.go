package diff_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAdoptionOfACluster(t *testing.T) {
	written := readFile(t, "../../examples/database-adopt/cluster.yaml")
	database := readFile(t, "../../examples/database-adopt/database.yaml")

	r := fromCluster(t, newCluster(t, written), database, false)
	if changes := changesOf(r); !slices.Contains(changes, "adopt Cluster/shop-pg") || len(r.Effects)+len(r.Unknown) > 0 {
		t.Errorf("want an adoption that nobody feels, got %v, %+v and %+v", changes, r.Effects, r.Unknown)
	}
	for _, change := range r.Changes {
		for _, f := range change.Fields {
			if f.Before != nil {
				t.Errorf("%s of %s changes from %v to %v", f.Path, change.Object.Name, f.Before, f.After)
			}
		}
	}

	restarts := []string{"downtime Cluster/shop-pg", "restart Cluster/shop-pg"}
	const vault = "\n---\n{apiVersion: allotment.dev/v1alpha1, kind: Bucket, metadata: {name: vault}, spec: {}}"
	for field, want := range map[string][]string{
		"plan: medium": restarts, "backup: {bucket: vault}": restarts, "parameters: {max_connections: '200'}": restarts,
		"users: [{name: reports}]": nil, "parameters: {work_mem: 8MB}": nil,
	} {
		live := newCluster(t, written+"---\n"+database+vault)
		got := effectsOf(fromCluster(t, live, database+"  "+field+vault, false))
		if diff := cmp.Diff(want, slices.Sorted(slices.Values(got))); diff != "" {
			t.Errorf("%s: -want +got:\n%s", field, diff)
		}
	}
}
