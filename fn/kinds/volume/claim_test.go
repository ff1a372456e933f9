package volume_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/volume"
	"allotment.dev/allotment/fn/object"
	input "allotment.dev/allotment/input/v1alpha1"
)

// cluster has one claim, or none.
type cluster struct {
	kind.Cluster
	claim object.Object
}

func (c cluster) ChildOrRetained(string, kind.Ref) kind.Existing {
	return kind.Existing{Object: c.claim}
}

func parse(t *testing.T, text string) object.Object {
	t.Helper()
	if text == "" {
		return object.Object{}
	}
	var fields map[string]any
	if err := yaml.Unmarshal([]byte(text), &fields); err != nil {
		t.Fatal(err)
	}
	o, err := object.From(fields)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func TestClaim(t *testing.T) {
	const (
		named   = "metadata: {name: data}\n"
		marked  = "metadata: {name: data, annotations: {allotment.dev/growth-refused: '30Gi: it cannot expand'}}\n"
		asks20  = "spec: {storageClassName: old, resources: {requests: {storage: 20Gi}}}\n"
		has20   = "status: {phase: Bound, capacity: {storage: 20Gi}}"
		has5    = "status: {phase: Bound, capacity: {storage: 5Gi}, conditions: [{status: 'True', type: "
		unbound = "status: {phase: Pending}"
		refused = `status: {conditions: [{type: Synced, status: 'False', observedGeneration: 2,
  message: '[cannot apply composed resource "volume": persistentvolumeclaims "data" is forbidden: it cannot expand,
    system:serviceaccount:crossplane-system:crossplane is not allowed to [get] resource persistentvolumeclaims/status/v1]'}]}`
	)
	type want struct {
		Size, Class, Refused string
		Reason               v1alpha1.Reason
	}
	for name, tc := range map[string]struct {
		reason       string
		size         v1alpha1.Size
		idle         bool
		existing, xr string
		want         want
		message      string
	}{
		"Default": {reason: "A new volume has the default size and the settings' class.", want: want{Size: "10Gi", Class: "new"}},
		"Small":   {reason: "The default is no lower bound.", size: "1Gi", want: want{Size: "1Gi", Class: "new"}},
		"Absent": {
			reason: "No size means the existing one, and the class never changes.", existing: named + asks20 + has20,
			want: want{Size: "20Gi", Class: "old"},
		},
		"NoClass": {
			reason: "A claim without a class is not given one.", existing: named + "spec: {resources: {requests: {storage: 20Gi}}}\n" + has20,
			want: want{Size: "20Gi"},
		},
		"OtherUnit": {
			reason: "Sizes are compared as numbers.", size: "20480Mi", existing: named + asks20 + has20,
			want: want{Size: "20Gi", Class: "old"},
		},
		"Shrinks": {
			reason: "A retained volume that is larger keeps its size.", size: "10Gi", existing: named + asks20 + has20,
			want: want{Size: "20Gi", Class: "old", Reason: v1alpha1.ReasonInvalidSpec}, message: "spec.storage: the existing volume has 20Gi",
		},
		"Grows": {
			reason: "A growth is not done until the volume is larger.", size: "30Gi", existing: named + asks20 + has20,
			want: want{Size: "30Gi", Class: "old", Reason: v1alpha1.ReasonRollingOut},
		},
		"Unbound": {
			reason: "The API server refuses to resize a claim before it is bound.", size: "30Gi", existing: named + asks20 + unbound,
			want: want{Size: "20Gi", Class: "old", Reason: v1alpha1.ReasonProvisioning},
		},
		"UnboundAndIdle": {
			reason: "A claim may wait for its first pod for good.", idle: true, existing: named + asks20 + unbound,
			want: want{Size: "20Gi", Class: "old"},
		},
		"Lost": {
			reason: "A claim can outlive its volume.", existing: named + asks20 + "status: {phase: Lost}",
			want: want{Size: "20Gi", Class: "old", Reason: v1alpha1.ReasonDataLost},
		},
		"Refused": {
			reason: "A forbidden growth is withdrawn, so that other changes get through.", size: "30Gi",
			existing: named + asks20 + has20, xr: "metadata: {generation: 2}\n" + refused,
			want:    want{Size: "20Gi", Class: "old", Refused: "30Gi: it cannot expand", Reason: v1alpha1.ReasonGrowthFailed},
			message: "Remove the field",
		},
		"RefusedEarlier": {
			reason: "The refusal of an earlier spec says nothing about this one.", size: "30Gi",
			existing: named + asks20 + has20, xr: "metadata: {generation: 3}\n" + refused,
			want: want{Size: "30Gi", Class: "old", Reason: v1alpha1.ReasonRollingOut},
		},
		"StaysRefused": {
			reason: "The refusal is remembered once Synced has cleared.", size: "30Gi", existing: marked + asks20 + has20,
			want: want{Size: "20Gi", Class: "old", Refused: "30Gi: it cannot expand", Reason: v1alpha1.ReasonGrowthFailed},
		},
		"AnotherSize": {
			reason: "Another size is tried afresh.", size: "25Gi", existing: marked + asks20 + has20,
			want: want{Size: "25Gi", Class: "old", Reason: v1alpha1.ReasonRollingOut},
		},
		"TakenBack": {
			reason: "Removing the size ends a refused growth.", existing: marked + asks20 + has20, want: want{Size: "20Gi", Class: "old"},
		},
		"DriverFails": {
			reason: "The driver's failure is reported.", size: "20Gi", existing: named + asks20 + has5 + "ControllerResizeError}]}",
			want: want{Size: "20Gi", Class: "old", Reason: v1alpha1.ReasonGrowthFailed}, message: "from 5Gi to 20Gi",
		},
		"DriverFailureTakenBack": {
			reason: "Removing the size ends that too.", existing: named + asks20 + has5 + "ControllerResizeError}]}",
			want: want{Size: "20Gi", Class: "old"},
		},
		"BackToCapacity": {
			reason: "The size that the volume really has is no shrinking, whatever a failed growth left in the claim.", size: "5Gi",
			existing: named + asks20 + has5 + "ControllerResizeError}]}", want: want{Size: "20Gi", Class: "old"},
		},
		"GrowsWhenMounted": {
			reason: "A file system grows at the next mount.", size: "20Gi", idle: true,
			existing: named + asks20 + has5 + "FileSystemResizePending}]}", want: want{Size: "20Gi", Class: "old"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			req := &kind.Request{Cluster: cluster{claim: parse(t, tc.existing)}, XR: parse(t, tc.xr), Settings: &input.Settings{StorageClass: "new"}}
			child := volume.Claim{Key: "volume", Name: "data", Field: "spec.storage", Size: tc.size, Idle: tc.idle}.Child(req)

			claim, ok := child.Object.(*corev1.PersistentVolumeClaim)
			if !ok || child.Holds != kind.HoldsData || child.Held.For != nil {
				t.Fatalf("want a claim that holds data and never waits, got %+v", child)
			}
			got := want{Size: claim.Spec.Resources.Requests.Storage().String(), Refused: claim.Annotations["allotment.dev/growth-refused"]}
			if class := claim.Spec.StorageClassName; class != nil {
				got.Class = *class
			}
			if child.Pending != nil {
				got.Reason = child.Pending.Reason
				if !strings.Contains(child.Pending.Message, tc.message) {
					t.Errorf("want %q in the message, got %q", tc.message, child.Pending.Message)
				}
			}
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Errorf("%s (-want +got):\n%s", tc.reason, diff)
			}
		})
	}
}
