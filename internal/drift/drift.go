// Package drift finds what has been added to a workload by hand.
//
// Crossplane puts back every field that it sends. But server-side apply never removes a field that another manager owns, so what
// kubectl rollout undo, set env or edit adds to a workload stays for good. An object's managedFields say who owns what. Server
// defaults and the work of mutating webhooks have no owner there.
package drift

import (
	"fmt"
	"slices"
	"strings"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
)

// A workload is where a kind keeps its pods' spec, and the field of its own spec that stops it from acting.
type workload struct {
	pod   []string
	pause string
}

// A Job and a Pod are left out, since their pods' spec cannot be changed.
var workloads = map[[2]string]workload{
	{"apps/v1", "Deployment"}:       {pod: []string{"spec", "template", "spec"}, pause: "paused"},
	{"apps/v1", "StatefulSet"}:      {pod: []string{"spec", "template", "spec"}},
	{"apps/v1", "DaemonSet"}:        {pod: []string{"spec", "template", "spec"}},
	{"apps/v1", "ReplicaSet"}:       {pod: []string{"spec", "template", "spec"}},
	{"v1", "ReplicationController"}: {pod: []string{"spec", "template", "spec"}},
	{"batch/v1", "CronJob"}:         {pod: []string{"spec", "jobTemplate", "spec", "template", "spec"}, pause: "suspend"},
}

// Find returns the problem of a child that has fields which were not sent and which change what its pods do, or nil.
func Find(sent map[string]any, observed object.Object) *kind.Problem {
	apiVersion, _ := sent["apiVersion"].(string)
	kindName, _ := sent["kind"].(string)
	w, ok := workloads[[2]string{apiVersion, kindName}]
	if !ok {
		return nil
	}
	var extra []path
	for entry := range observed.Items("metadata", "managedFields") {
		if manager := entry.Text("manager"); !isCrossplane(manager) {
			extra = append(extra, w.addedBy(manager, entry.At("fieldsV1"), sent, observed)...)
		}
	}
	spec, _ := sent["spec"].(map[string]any)
	paused := w.pause != "" && spec[w.pause] == nil && observed.Bool("spec", w.pause)
	if len(extra) == 0 && !paused {
		return nil
	}
	slices.SortFunc(extra, func(a, b path) int { return strings.Compare(a.String(), b.String()) })
	return w.problem(observed, slices.CompactFunc(extra, slices.Equal), paused)
}

// isCrossplane reports whether a field manager is the one that applies children.
func isCrossplane(manager string) bool {
	return strings.HasPrefix(manager, "apiextensions.crossplane.io/")
}

// addedBy returns the fields of the pods' spec that a manager owns and that count as drift.
func (w workload) addedBy(manager string, owned object.Object, sent map[string]any, observed object.Object) []path {
	for _, name := range w.pod {
		if owned = owned.At("f:" + name); !owned.Exists() {
			return nil
		}
		sent, _ = sent[name].(map[string]any)
	}
	extra := unsent(nil, owned, sent, observed.At(w.pod...))
	if strings.HasPrefix(manager, "kubectl") {
		return extra
	}
	// Controllers add variables, volumes and containers on purpose, as Reloader does, and would only add them again.
	return slices.DeleteFunc(extra, func(p path) bool {
		return len(p) != 3 || p[2].field != "command" && p[2].field != "args"
	})
}

// commandLimit keeps the command whole in a condition's message. What does not fit is in the message that follows the repair.
const commandLimit = 2500

// namesShown is how many fields the message names. The command has the rest.
const namesShown = 6

func (w workload) problem(observed object.Object, extra []path, paused bool) *kind.Problem {
	var faults []string
	patch := map[string]any{}
	if paused {
		faults = append(faults, fmt.Sprintf("has spec.%s set by hand, so it starts no pods for the resource's spec", w.pause))
		patch["spec"] = map[string]any{w.pause: nil}
	}
	if len(extra) > 0 {
		var names []string
		for _, p := range extra[:min(len(extra), namesShown)] {
			names = append(names, p.String())
		}
		if more := len(extra) - namesShown; more > 0 {
			names = append(names, fmt.Sprintf("%d more", more))
		}
		faults = append(faults, "gives its pods fields that the resource does not ask for, as kubectl rollout undo or an edit by hand leaves: "+
			strings.Join(names, ", "))
	}
	text := quote(patch)
	for _, p := range extra {
		p.removeIn(patch, w.pod)
		longer := quote(patch)
		if len(longer) > commandLimit {
			break
		}
		text = longer
	}
	return kind.Problemf(v1alpha1.ReasonDrifted, "%s %s %s. Crossplane cannot undo that. To repair it, run: kubectl -n %s patch %s/%s -p %s",
		observed.Kind(), observed.Name(), strings.Join(faults, ", and "), observed.Namespace(), strings.ToLower(observed.Kind()), observed.Name(), text)
}
