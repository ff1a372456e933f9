package database

import (
	"cmp"
	"time"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
)

// findings are what one step of Build has to say about the Database as a whole.
type findings struct {
	// refusal holds the Database. Building goes on, so that scaling, suspension and a rotation still get through.
	refusal *kind.Problem
	// problem keeps the Database from being Ready, and holds nothing.
	problem *kind.Problem
	// changesAt are the moments when the outcome changes although no object does.
	changesAt []time.Time
}

// summarize gives a result the first refusal, the first problem that says more than RollingOut, and the next moment to look again.
func summarize(now time.Time, steps ...findings) (result kind.Result) {
	for _, step := range steps {
		result.Held.For = cmp.Or(result.Held.For, step.refusal)
		if shown := result.Problem; step.problem != nil && (shown == nil || shown.Reason == v1alpha1.ReasonRollingOut) {
			result.Problem = step.problem
		}
		for _, moment := range step.changesAt {
			if wait := moment.Sub(now); wait > 0 && (result.Recheck == 0 || wait < result.Recheck) {
				result.Recheck = wait
			}
		}
	}
	return result
}
