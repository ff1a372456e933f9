package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// A History is every version of the objects of some kinds, as watches deliver them. A poll would miss a version that lasts a moment.
type History struct {
	client Client
	kinds  []string

	mu     sync.Mutex
	events []event
}

type event struct {
	Type   string                     `json:"type"`
	Object *unstructured.Unstructured `json:"object"`
}

// Record starts a History of some kinds in the tenant's namespace. It runs until the test ends.
func (n *Tenant) Record(kinds ...string) *History {
	n.t.Helper()
	h := &History{client: n.Admin, kinds: kinds}
	ctx, cancel := context.WithCancel(n.t.Context())
	var watches sync.WaitGroup
	n.t.Cleanup(func() { cancel(); watches.Wait() })
	for _, kind := range kinds {
		cmd := n.Admin.command(ctx, "get", kind, "--watch", "--output-watch-events", "-o", "json")
		out, err := cmd.StdoutPipe()
		n.must("", err)
		n.must("", cmd.Start())
		watches.Go(func() {
			for events := json.NewDecoder(out); ; {
				var e event
				if events.Decode(&e) != nil {
					break
				}
				h.mu.Lock()
				h.events = append(h.events, e)
				h.mu.Unlock()
			}
			if err := cmd.Wait(); ctx.Err() == nil {
				n.t.Errorf("the watch of %s ended early: %v", kind, err)
			}
		})
	}
	h.catchUp()
	return h
}

// catchUp waits until the watches have delivered the objects as they are now, and returns the events in the order of the writes.
func (h *History) catchUp() []event {
	h.client.t.Helper()
	var events []event
	now := h.client.List(strings.Join(h.kinds, ","))
	Eventually(h.client.t, "the watches to catch up", func() error {
		h.mu.Lock()
		events = slices.Clone(h.events)
		h.mu.Unlock()
		for _, o := range now {
			if !slices.ContainsFunc(events, func(e event) bool { return e.Object.GetUID() == o.GetUID() && revision(e.Object) >= revision(&o) }) {
				return fmt.Errorf("%s %s has not arrived", o.GetKind(), o.GetName())
			}
		}
		return nil
	})
	slices.SortStableFunc(events, func(a, b event) int { return revision(a.Object) - revision(b.Object) })
	return events
}

// revision orders writes across kinds, which holds where one etcd stores them all.
func revision(o *unstructured.Unstructured) int {
	number, _ := strconv.Atoi(o.GetResourceVersion())
	return number
}

// A Moment is the recorded objects as they stood just after one write, by "Kind/name".
type Moment map[string]*unstructured.Unstructured

// Replay calls visit for each write so far, with the object that was written and the state that it left.
func (h *History) Replay(visit func(written *unstructured.Unstructured, then Moment)) {
	h.client.t.Helper()
	then := Moment{}
	for _, e := range h.catchUp() {
		name := e.Object.GetKind() + "/" + e.Object.GetName()
		if then[name] = e.Object; e.Type == "DELETED" {
			delete(then, name)
		}
		visit(e.Object, then)
	}
}

// RunningPods returns a resource's pods that a node has taken and that have not ended. One that is stopping still counts.
func (m Moment) RunningPods(kind, name string) []*unstructured.Unstructured {
	var pods []*unstructured.Unstructured
	for _, o := range m {
		node, _, _ := unstructured.NestedString(o.Object, "spec", "nodeName")
		phase, _, _ := unstructured.NestedString(o.Object, "status", "phase")
		if labels := o.GetLabels(); o.GetKind() == "Pod" && labels["allotment.dev/kind"] == kind && labels["allotment.dev/name"] == name &&
			node != "" && phase != "Succeeded" && phase != "Failed" {
			pods = append(pods, o)
		}
	}
	return pods
}

// As decodes a recorded object, which may be nil, into a typed one.
func As[T any](c Client, o *unstructured.Unstructured) T {
	c.t.Helper()
	var typed T
	if o != nil {
		c.must("", runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, &typed))
	}
	return typed
}
