package engine

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
)

// testForm returns a child's form. Its image never passes a hold, and its replicas do.
func testForm(image string, replicas int64) form {
	return form{
		"apiVersion": "example.test/v1", "kind": "Server", "metadata": map[string]any{"name": "s"},
		"spec": map[string]any{"image": image, "replicas": replicas},
	}
}

// stored returns the object that a form was applied as, after edit has had its way with the metadata.
func stored(t *testing.T, f form, edit func(metadata form)) object.Object {
	t.Helper()
	text, err := f.record()
	if err != nil {
		t.Fatal(err)
	}
	f.set(text, "metadata", "annotations", v1alpha1.AnnotationLastDesired)
	edit(f.at("metadata"))
	o, err := object.From(map[string]any(f))
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func testResource(t *testing.T, policy v1alpha1.DeletionPolicy) resource {
	t.Helper()
	xr, err := object.From(map[string]any{"spec": map[string]any{"deletionPolicy": string(policy)}})
	if err != nil {
		t.Fatal(err)
	}
	return resource{request: &request{xr: xr}, childKeys: []string{"server"}}
}

func TestChoose(t *testing.T) {
	type step func(*child, *situation)
	exists := func(edit func(form)) step {
		return func(c *child, _ *situation) { c.existing = stored(t, testForm("old", 1), edit) }
	}
	passes := func(change kind.Change) step {
		return func(c *child, _ *situation) { c.Held.Except = append(c.Held.Except, change) }
	}
	unwanted := func(why kind.Why) step {
		return func(c *child, _ *situation) { c.form, c.Held, c.removal = nil, kind.Hold{}, why }
	}
	overlaid := func(spec map[string]any) step {
		return func(c *child, _ *situation) { c.overlays.patches = []any{map[string]any{"spec": spec}} }
	}
	var (
		refused   step = func(_ *child, s *situation) { s.refused = true }
		typo      step = func(c *child, s *situation) { s.refused, s.settingsInvalid, c.overlays = true, true, overlays{} }
		deletes   step = func(_ *child, s *situation) { s.resource = testResource(t, v1alpha1.DeletionDelete) }
		someWait  step = func(_ *child, s *situation) { s.waiting = true }
		childless step = func(_ *child, s *situation) { s.childKeys = nil }
		waits     step = func(c *child, _ *situation) { c.Held.For = &kind.Problem{} }
		always    step = func(c *child, _ *situation) { c.Held.Always = true }
		barred    step = func(c *child, _ *situation) { c.barred = true }
		absent    step = func(c *child, _ *situation) { c.existing, c.observed, c.controlled = object.Object{}, false, false }
		leftOver  step = func(c *child, _ *situation) { c.observed, c.controlled = false, false }
		scales         = passes(kind.Set(kind.Scale, 3, "spec", "replicas"))
		whole          = passes(kind.Whole(kind.Scale))
		hasData        = exists(func(m form) { m.set(v1alpha1.HoldsData, "annotations", v1alpha1.AnnotationHolds) })
	)
	pinned := func(c *child, _ *situation) {
		last := testForm("old", 7)
		last.set("spec.replicas", "metadata", "annotations", annotationOverlaid)
		c.existing = stored(t, last, func(form) {})
	}
	dataLeaves := exists(func(m form) {
		m.set(v1alpha1.HoldsData, "annotations", v1alpha1.AnnotationHolds)
		m["deletionTimestamp"] = "2026-03-01T12:00:00Z"
	})

	built, last := testForm("new", 3), testForm("old", 1)
	for name, c := range map[string]struct {
		given   []step
		sending sending
		want    form
	}{
		"a child is sent as built":                           {nil, sendBuilt, built},
		"a child that waits is sent as it was":               {[]step{waits}, sendHeld, last},
		"a child that waits is not created":                  {[]step{waits, absent}, sendNothing, nil},
		"a child that cannot change is created":              {[]step{always, absent}, sendBuilt, built},
		"a child that cannot change stays as it was":         {[]step{always}, sendHeld, last},
		"a refusal holds a child":                            {[]step{refused}, sendHeld, last},
		"a refusal creates nothing":                          {[]step{refused, absent}, sendNothing, nil},
		"a declared field passes a wait":                     {[]step{waits, scales}, sendHeld, testForm("old", 3)},
		"a declared field passes a refusal":                  {[]step{refused, scales}, sendHeld, testForm("old", 3)},
		"a declared field passes invalid settings":           {[]step{typo, scales}, sendHeld, testForm("old", 3)},
		"an overlay has the last word on a declared field":   {[]step{refused, scales, overlaid(map[string]any{"replicas": 9})}, sendHeld, testForm("old", 9)},
		"an overlay of another field does not pass":          {[]step{refused, scales, overlaid(map[string]any{"image": "x"})}, sendHeld, testForm("old", 3)},
		"an overlay that is not known keeps its field":       {[]step{typo, scales, pinned}, sendHeld, testForm("old", 7)},
		"a whole child passes a refusal":                     {[]step{refused, whole}, sendBuilt, built},
		"a whole child does not pass its own wait":           {[]step{waits, whole}, sendHeld, last},
		"a whole child does not pass invalid settings":       {[]step{typo, whole}, sendHeld, last},
		"a whole child does not pass a check that it failed": {[]step{refused, whole, barred}, sendHeld, last},
		"a whole child is not a refused resource's first":    {[]step{refused, whole, absent, childless}, sendNothing, nil},
		"a retained child is adopted while it waits":         {[]step{waits, leftOver}, sendHeld, last},
		"a refused resource adopts nothing":                  {[]step{refused, leftOver}, sendNothing, nil},
		"a refused copy leaves its original's place":         {[]step{refused, leftOver, passes(kind.Set(kind.Place, "here", "spec", "image"))}, sendHeld, testForm("here", 1)},
		"an unwanted child goes":                             {[]step{unwanted("")}, sendNothing, nil},
		"an unwanted child stays during a refusal":           {[]step{unwanted(""), refused}, sendHeld, last},
		"a removal for scale passes a refusal":               {[]step{unwanted(kind.Scale), refused}, sendNothing, nil},
		"a removal for scale does not pass invalid settings": {[]step{unwanted(kind.Scale), typo}, sendHeld, last},
		"a removal for place passes invalid settings":        {[]step{unwanted(kind.Place), typo}, sendNothing, nil},
		"what is not controlled is adopted to be removed":    {[]step{unwanted(""), leftOver}, sendToRemove, last},
		"unwanted data stays under Retain":                   {[]step{unwanted(kind.Place), hasData}, sendHeld, last},
		"unwanted data goes under Delete":                    {[]step{unwanted(""), hasData, deletes}, sendNothing, nil},
		"unwanted data stays while another child waits":      {[]step{unwanted(""), hasData, deletes, someWait}, sendHeld, last},
		"data that is being deleted is not made again":       {[]step{dataLeaves}, sendNothing, nil},
	} {
		t.Run(name, func(t *testing.T) {
			s := situation{resource: testResource(t, v1alpha1.DeletionRetain)}
			ch := child{ref: built.ref(), form: testForm("new", 3), overlays: overlays{known: true}, observed: true, controlled: true}
			for _, apply := range append([]step{exists(func(form) {})}, c.given...) {
				apply(&ch, &s)
			}
			got, err := choose(ch, s)
			if err != nil || got.sending != c.sending {
				t.Fatalf("got sending %d and the error %v, want %d", got.sending, err, c.sending)
			}
			if diff := cmp.Diff(c.want.at("spec"), got.form.at("spec")); c.want != nil && diff != "" {
				t.Errorf("the spec: -want +got\n%s", diff)
			}
		})
	}
}
