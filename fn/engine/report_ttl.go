package engine

import (
	"time"

	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
)

// Crossplane watches the children and everything required, and reconciles again after the time to live in any case.
const (
	settledTTL   = 5 * time.Minute
	unsettledTTL = 15 * time.Second
	// throttledTTL stands in for the watches while Crossplane's circuit breaker is open. A few rollouts open it. It then drops
	// events, the resource's own edits too, and does not make up for them.
	throttledTTL = 5 * time.Second

	// throttledFor is the breaker's cooldown and a margin. Its condition says that it is open until an event comes to close it.
	throttledFor = 6 * time.Minute
	// settlingFor covers the last writes of a change, which can open the breaker after the last reconcile has looked.
	settlingFor = time.Minute
)

func ttl(xr object.Object, serving kind.Condition, recheck time.Duration, now time.Time) time.Duration {
	ttl := unsettledTTL
	switch {
	case xr.Condition("Responsive").Status == "False" && changedWithin(xr, "Responsive", throttledFor, now):
		ttl = throttledTTL
	case !serving.True && !serving.Reason.IsRefusal():
	case xr.Condition(serving.Type).Reason == string(serving.Reason) && !changedWithin(xr, serving.Type, settlingFor, now):
		ttl = settledTTL
	}
	if recheck > 0 {
		return min(ttl, max(recheck, time.Second))
	}
	return ttl
}

func changedWithin(xr object.Object, conditionType string, period time.Duration, now time.Time) bool {
	for c := range xr.Items("status", "conditions") {
		if c.Text("type") == conditionType {
			changed, err := time.Parse(time.RFC3339, c.Text("lastTransitionTime"))
			return err != nil || now.Sub(changed) < period
		}
	}
	return true
}
