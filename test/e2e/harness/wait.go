package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// Eventually calls try, less and less often, until it returns nil.
func Eventually(t testing.TB, what string, try func() error) {
	t.Helper()
	deadline := time.Now().Add(Timeout)
	for pause := 500 * time.Millisecond; ; pause = min(pause*3/2, 5*time.Second) {
		err := try()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("waiting for %s: %v", what, err)
		}
		time.Sleep(pause)
	}
}

// WaitFor watches an object, which need not exist yet, until its state passes a test. It returns that state.
func (c Client) WaitFor(ref, what string, ok func(State) bool) State {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), Timeout)
	defer cancel()
	var last State
	for ctx.Err() == nil {
		if c.watch(ctx, ref, func(s State) bool { last = s; return ok(s) }) {
			return last
		}
		time.Sleep(2 * time.Second)
	}
	c.t.Fatalf("waiting for %s to be %s: %s", ref, what, last)
	return last
}

// watch reports whether a state passed the test before the watch ended.
func (c Client) watch(ctx context.Context, ref string, ok func(State) bool) bool {
	c.t.Helper()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	kind, name, _ := strings.Cut(ref, "/")
	cmd := c.command(ctx, "get", kind, "--field-selector", "metadata.name="+name, "--watch", "-o", "json")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		c.t.Fatal(err)
	}
	for states := json.NewDecoder(out); ; {
		var s State
		if states.Decode(&s) != nil {
			if cmd.Wait() != nil && stderr.Len() > 0 {
				c.t.Logf("watching %s: %s", ref, &stderr)
			}
			return false
		}
		if ok(s) {
			cancel()
			_ = cmd.Wait() // It was killed.
			return true
		}
	}
}

// WaitHealthy waits until each resource is Ready, Synced and Serving at its current generation.
func (c Client) WaitHealthy(refs ...string) {
	c.t.Helper()
	for _, ref := range refs {
		c.WaitFor(ref, "healthy", State.Healthy)
	}
}

// WaitReason waits until Serving gives a reason for the current generation, and returns that condition.
func (c Client) WaitReason(ref, reason string) Condition {
	c.t.Helper()
	return c.WaitFor(ref, reason, func(s State) bool {
		return (s.Current() || s.failed()) && s.Condition("Serving").Reason == reason
	}).Condition("Serving")
}

// WaitCondition waits until any object has a condition with a status, "True" or "False", and returns it.
func (c Client) WaitCondition(ref, conditionType, status string) Condition {
	c.t.Helper()
	return c.WaitFor(ref, conditionType+"="+status, func(s State) bool {
		return s.Condition(conditionType).Status == status
	}).Condition(conditionType)
}

// WaitField waits until a JSONPath has a value.
func (c Client) WaitField(ref, path, want string) {
	c.t.Helper()
	Eventually(c.t, fmt.Sprintf("%s %s to be %q", ref, path, want), func() error {
		if got := c.Field(ref, path); got != want {
			return fmt.Errorf("it is %q", got)
		}
		return nil
	})
}

// WaitGone waits until objects no longer exist.
func (c Client) WaitGone(refs ...string) {
	c.t.Helper()
	for _, ref := range refs {
		c.WaitField(ref, ".metadata.name", "")
	}
}

// Reconcile makes Crossplane reconcile each resource, and waits until it has. That writes to the resource itself.
func (n *Tenant) Reconcile(refs ...string) {
	n.t.Helper()
	for _, ref := range refs {
		// Crossplane's own receipt for a requested reconcile is pruned, being absent from the CRD. So spoil the
		// message of Synced, which every reconcile ends by writing.
		Eventually(n.t, "a reconcile to be requested", func() error {
			i := slices.IndexFunc(n.State(ref).Status.Conditions, func(c Condition) bool { return c.Type == "Synced" })
			_, err := n.Admin.Try("patch", ref, "--subresource", "status", "--type", "json", "-p", fmt.Sprintf(
				`[{"op": "test", "path": "/status/conditions/%[1]d/type", "value": "Synced"},`+
					`{"op": "add", "path": "/status/conditions/%[1]d/message", "value": "requested"}]`, i))
			return err
		})
		n.WaitFor(ref, "reconciled", func(s State) bool { return s.Condition("Synced").Message != "requested" })
	}
}
