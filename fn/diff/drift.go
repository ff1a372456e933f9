package diff

import (
	"fmt"

	"allotment.dev/allotment/fn/object"
	"allotment.dev/allotment/fn/preview"
	"allotment.dev/allotment/internal/drift"
)

// checkDrift reports what has been added to a child by hand, and would still be there after the apply. The World cannot tell, since
// it keeps no managedFields.
func (c *Comparison) checkDrift(t transition) error {
	if c.live == nil || c.live.objects[t.ref] == nil || t.after.ownerRef() == (preview.Ref{}) {
		return nil
	}
	actual, err := object.From(c.live.objects[t.ref].Object)
	if err != nil {
		return fmt.Errorf("cannot use the cluster's %s: %w", t.ref, err)
	}
	if problem := drift.Find(t.after.form, actual); problem != nil {
		c.effectf(Warning, t.after.owner, "it will not be ready. %s: %s", problem.Reason, problem.Message)
	}
	return nil
}
