package compat_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/preview"
	"allotment.dev/allotment/fn/untyped"
	"allotment.dev/allotment/test/compat/internal/state"
)

func TestAHoldInForceAtTheUpgrade(t *testing.T) {
	overHolds(t, func(c *cluster, hold state.Hold) { c.load(hold.Changed) })
}

func TestAHoldThatStartsWithTheUpgrade(t *testing.T) {
	overHolds(t, func(c *cluster, hold state.Hold) { c.apply(hold.Faulty) })
}

// overHolds starts each hold before today's engine has run, so that it has only the release's last-desired records to send.
func overHolds(t *testing.T, start func(*cluster, state.Hold)) {
	t.Parallel()
	for _, reason := range []v1alpha1.Reason{v1alpha1.ReasonPolicyViolation, v1alpha1.ReasonInvalidSettings, v1alpha1.ReasonWaitingForBinding} {
		t.Run(string(reason), func(t *testing.T) {
			holds := func(example state.Example) bool { return len(example.Holds[reason].Faulty) > 0 }
			overExamplesThat(t, holds, func(t *testing.T, c *cluster) {
				hold := c.Holds[reason]
				c.load(c.Running)
				start(c, hold)
				c.Settle()

				held := slices.DeleteFunc(slices.Clone(hold.Changed), func(o *unstructured.Unstructured) bool { return reasonOf(o) != reason })
				for _, xr := range held {
					if got := reasonOf(c.get(xr)); got != reason {
						t.Errorf("%s: want %s, got %s", preview.RefOf(xr), reason, got)
					}
				}
				c.wantSilence()
				c.wantHeld(held)

				c.apply(hold.Sound)
				c.settleHealthy()
				c.wantKept(c.Running)
				c.wantRestarts()
			})
		})
	}
}

func reasonOf(xr *unstructured.Unstructured) v1alpha1.Reason {
	return v1alpha1.Reason(preview.Condition(xr, v1alpha1.ConditionServing).Reason)
}

// wantHeld checks that each child of some resources is as the release left it, and that a hand edit is put back from its record.
func (c *cluster) wantHeld(resources state.Objects) {
	c.t.Helper()
	children := slices.DeleteFunc(slices.Clone(c.Running), func(o *unstructured.Unstructured) bool {
		return !slices.ContainsFunc(resources, func(xr *unstructured.Unstructured) bool { return metav1.IsControlledBy(o, xr) })
	})
	if len(children) == 0 {
		c.t.Fatal("the release held no child")
	}
	check := func(fault string) {
		c.t.Helper()
		c.wantKept(children)
		for _, was := range children {
			if is := c.get(was); is != nil {
				if diff := cmp.Diff(was.Object["spec"], is.Object["spec"]); diff != "" {
					c.t.Errorf("%s %s (-released +held):\n%s", preview.RefOf(was), fault, diff)
				}
			}
		}
	}
	check("changed under a hold")

	for _, was := range children {
		if edited := c.get(was); edited != nil && was.GetKind() == "Service" {
			untyped.Ensure(edited.Object, "spec")["ports"] = []any{map[string]any{"port": int64(1)}}
			c.must(c.World.World.Update(edited))
		}
	}
	c.Settle()
	check("kept a hand edit")
}
