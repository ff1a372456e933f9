package engine

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
	"allotment.dev/allotment/fn/record"
)

// The deprecated fields of package kind are read in this file and nowhere else. They give no cause for what passes a hold, so it
// counts as Scale, which like PassesHolds does not take a whole child past invalid settings.

// adaptResult returns a result in which Held and Removals also say what Refusal and PassesHolds do.
//
//nolint:staticcheck // See above.
func adaptResult(result kind.Result) kind.Result {
	result.Held.For = cmp.Or(result.Held.For, result.Refusal)
	for _, key := range result.PassesHolds {
		result.Removals = append(slices.Clip(result.Removals), kind.Removal{Key: key, Why: kind.Scale})
	}
	return result
}

// adaptHold returns a child's Held, with what its Wait, Fixed and WhileHeld and the result's PassesHolds say. An error is that
// of WhileHeld.
//
//nolint:staticcheck // See above.
func adaptHold(c child, result kind.Result) (kind.Hold, error) {
	hold := c.Held
	hold.For, hold.Always = cmp.Or(hold.For, c.Wait), hold.Always || c.Fixed
	if slices.Contains(result.PassesHolds, c.Key) {
		hold.Except = append(slices.Clip(hold.Except), kind.Whole(kind.Scale))
	}
	if c.WhileHeld == nil {
		return hold, nil
	}
	changes, err := amendments(c.WhileHeld, c.existing)
	hold.Except = slices.Concat(hold.Except, changes)
	return hold, err
}

// amendments returns what a WhileHeld changes in an object's last sent form.
func amendments(amend func(map[string]any) (any, error), existing object.Object) ([]kind.Change, error) {
	// The second copy is for amend, which may edit it. A damaged record is reported if the child comes to be held.
	last, _ := record.Read(existing.Annotation(v1alpha1.AnnotationLastDesired))
	edited, _ := record.Read(existing.Annotation(v1alpha1.AnnotationLastDesired))
	if last == nil {
		return nil, nil
	}
	amended, err := amend(edited)
	if err != nil {
		return nil, err
	}
	next, err := newForm(amended)
	return differences(last, next, nil), err
}

func differences(before, after form, path []string) (changes []kind.Change) {
	both := maps.Clone(before)
	maps.Copy(both, after)
	for _, key := range slices.Sorted(maps.Keys(both)) {
		field := append(slices.Clip(path), key)
		if before.at(key) != nil && after.at(key) != nil {
			changes = append(changes, differences(before.at(key), after.at(key), field)...)
		} else if !reflect.DeepEqual(before[key], after[key]) {
			changes = append(changes, kind.Set(kind.Scale, after[key], field...))
		}
	}
	return changes
}
