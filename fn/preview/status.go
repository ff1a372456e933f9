package preview

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"allotment.dev/allotment/fn/untyped"
)

const (
	conditionReady  = "Ready"
	conditionSynced = "Synced"
)

// reserved are the conditions that Crossplane does not let a function set.
var reserved = []string{conditionReady, conditionSynced, "Healthy", "UpToDate", "Responsive"}

// Condition returns an object's condition of one type, or the zero Condition.
func Condition(o *unstructured.Unstructured, conditionType string) metav1.Condition {
	for _, c := range entries(o, "status", "conditions") {
		if text(c, "type") == conditionType {
			generation, _ := c.Object["observedGeneration"].(int64)
			return metav1.Condition{
				Type: conditionType, Status: metav1.ConditionStatus(text(c, "status")),
				Reason: text(c, "reason"), Message: text(c, "message"), ObservedGeneration: generation,
			}
		}
	}
	return metav1.Condition{}
}

func (w *World) writeStatus(r *run) error {
	xr := w.Get(r.ref)
	status := objectOf(r.desired.GetComposite().GetResource().GetFields()["status"].GetStructValue())
	for _, key := range []string{"conditions", "crossplane"} {
		if kept := field(xr, "status", key); kept != nil {
			status[key] = kept
		}
	}
	xr.Object["status"] = status
	w.setFunctionConditions(xr, r)

	synced := metav1.Condition{Type: conditionSynced, Status: metav1.ConditionTrue, Reason: "ReconcileSuccess", ObservedGeneration: xr.GetGeneration()}
	if len(r.Refused) > 0 {
		synced = syncFailure(xr, errors.Join(r.Refused...))
	}
	w.setCondition(xr, synced)
	w.setCondition(xr, readiness(xr, r.desired))
	if equal(status, w.objects[r.ref].Object["status"]) {
		return nil
	}
	k, err := w.schemaOf(xr)
	if err == nil {
		err = k.AdmitStatus(xr.Object)
	}
	if err != nil {
		return fmt.Errorf("cannot apply composite resource status: %w", err)
	}
	w.write(xr)
	return nil
}

// writeFailure leaves Ready as it was, and marks as unknown the custom conditions that this run did not set.
func (w *World) writeFailure(r *run) {
	xr := w.Get(r.ref)
	w.setCondition(xr, syncFailure(xr, r.Err))
	for _, c := range entries(xr, "status", "conditions") {
		name := text(c, "type")
		if !slices.Contains(reserved, name) && !slices.ContainsFunc(r.conditions, func(c *fnv1.Condition) bool { return c.GetType() == name }) {
			w.setCondition(xr, metav1.Condition{Type: name, Status: metav1.ConditionUnknown, Reason: "FatalError", Message: "A fatal error came before this condition was determined."})
		}
	}
	w.setFunctionConditions(xr, r)
	w.write(xr)
}

func (w *World) setFunctionConditions(xr *unstructured.Unstructured, r *run) {
	statuses := map[fnv1.Status]metav1.ConditionStatus{
		fnv1.Status_STATUS_CONDITION_TRUE:        metav1.ConditionTrue,
		fnv1.Status_STATUS_CONDITION_FALSE:       metav1.ConditionFalse,
		fnv1.Status_STATUS_CONDITION_UNKNOWN:     metav1.ConditionUnknown,
		fnv1.Status_STATUS_CONDITION_UNSPECIFIED: metav1.ConditionUnknown,
	}
	for _, c := range r.conditions {
		if !slices.Contains(reserved, c.GetType()) {
			w.setCondition(xr, metav1.Condition{Type: c.GetType(), Status: statuses[c.GetStatus()], Reason: c.GetReason(), Message: c.GetMessage()})
		}
	}
}

func syncFailure(xr *unstructured.Unstructured, err error) metav1.Condition {
	return metav1.Condition{
		Type: conditionSynced, Status: metav1.ConditionFalse, Reason: "ReconcileError",
		Message: "cannot compose resources: " + err.Error(), ObservedGeneration: xr.GetGeneration(),
	}
}

func readiness(xr *unstructured.Unstructured, desired *fnv1.State) metav1.Condition {
	c := metav1.Condition{Type: conditionReady, Status: metav1.ConditionFalse, Reason: "Creating", ObservedGeneration: xr.GetGeneration()}
	unready := slices.DeleteFunc(slices.Sorted(maps.Keys(desired.GetResources())), func(key string) bool {
		return desired.GetResources()[key].GetReady() == fnv1.Ready_READY_TRUE
	})
	switch stated := desired.GetComposite().GetReady(); {
	case stated == fnv1.Ready_READY_FALSE:
	case stated == fnv1.Ready_READY_TRUE || len(unready) == 0:
		c.Status, c.Reason = metav1.ConditionTrue, "Available"
	default:
		c.Message = "Unready resources: " + strings.Join(unready, ", ")
	}
	return c
}

// setCondition adds or replaces a condition in place. Its time moves only when its status does.
func (w *World) setCondition(o *unstructured.Unstructured, c metav1.Condition) {
	entry := map[string]any{"type": c.Type, "status": string(c.Status), "reason": c.Reason, "lastTransitionTime": w.timestamp()}
	if c.Message != "" {
		entry["message"] = c.Message
	}
	if c.ObservedGeneration != 0 {
		entry["observedGeneration"] = c.ObservedGeneration
	}
	status := untyped.Ensure(o.Object, "status")
	list, _ := status["conditions"].([]any)
	for i, item := range list {
		if old, _ := item.(map[string]any); old["type"] == c.Type {
			if since := old["lastTransitionTime"]; since != nil && old["status"] == entry["status"] {
				entry["lastTransitionTime"] = since
			}
			list[i] = entry
			return
		}
	}
	status["conditions"] = append(list, entry)
}
