package workload

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
)

// Recheck is how soon a resource whose pods are not ready should be looked at again. No object changes while a health check
// keeps failing: it shows only as time passes.
const Recheck = 15 * time.Second

// Advice holds the sentence that names the fix for each failure whose fix depends on the kind. An empty one gives a sentence
// that suits pods whose image the platform team chose.
type Advice struct{ Image, Crash, Privileges, LowPort, Health string }

// Diagnose explains why the newest of the pods that have the labels are not ready, or returns nil when nothing is known to be
// wrong. It lists pods, so call it only while the resource is not ready.
func Diagnose(req *kind.Request, labels map[string]string, advice Advice) *kind.Problem {
	for _, pod := range newest(req.List("v1", "Pod", labels)) {
		if problem := diagnosePod(pod, advice, req.Now); problem != nil {
			return problem
		}
	}
	return nil
}

// newest leaves out the pods that are on their way out or made from an earlier template: their faults may have been fixed.
func newest(pods []object.Object) []object.Object {
	pods = slices.DeleteFunc(slices.Clone(pods), func(pod object.Object) bool {
		return pod.Deleting() || pod.Text("status", "phase") == "Succeeded" || pod.Text("status", "phase") == "Failed"
	})
	if len(pods) == 0 {
		return nil
	}
	template := slices.MaxFunc(pods, func(a, b object.Object) int {
		return strings.Compare(a.Text("metadata", "creationTimestamp"), b.Text("metadata", "creationTimestamp"))
	}).Label("pod-template-hash")
	return slices.DeleteFunc(pods, func(pod object.Object) bool { return pod.Label("pod-template-hash") != template })
}

func diagnosePod(pod object.Object, advice Advice, now time.Time) *kind.Problem {
	if scheduled := pod.Condition("PodScheduled"); scheduled.Reason == "Unschedulable" {
		age := since(pod.Text("metadata", "creationTimestamp"), now)
		if pod.Label(v1alpha1.LabelWriter) != "" && strings.Contains(scheduled.Message, "anti-affinity") {
			return secondWriter(pod, age)
		}
		return unschedulable(scheduled.Message, age)
	}
	for _, list := range [][2]string{{"initContainers", "initContainerStatuses"}, {"containers", "containerStatuses"}} {
		for status := range pod.Items("status", list[1]) {
			c := container{pod: pod, status: status, advice: advice}
			for spec := range pod.Items("spec", list[0]) {
				if spec.Text("name") == status.Text("name") {
					c.spec = spec
				}
			}
			if problem := c.diagnose(now); problem != nil {
				return problem
			}
		}
	}
	return nil
}

// longestStop is far more than a pod is given to stop.
const longestStop = 10 * time.Minute

// secondWriter explains a pod that is kept from the node of another that writes to its volume.
func secondWriter(pod object.Object, age time.Duration) *kind.Problem {
	if age < longestStop {
		return kind.Problemf(v1alpha1.ReasonRollingOut, "Waiting for the pod before to stop, since only one may write to the volume.")
	}
	return kind.Problemf(v1alpha1.ReasonUnschedulable, "No node can take a pod: an earlier one that writes to the volume has not "+
		"stopped, or another anti-affinity rule is in the way. See: kubectl get pods -n %s -l %s=%s",
		pod.Namespace(), v1alpha1.LabelWriter, pod.Label(v1alpha1.LabelWriter))
}

// unschedulable sorts the scheduler's message into a cause. The message itself counts nodes, so it keeps changing.
func unschedulable(message string, age time.Duration) *kind.Problem {
	cause, fix := "", "Ask the platform team to look at the pod's events."
	switch {
	case strings.Contains(strings.ToLower(message), "persistentvolumeclaim"):
		if age < patience {
			return nil // Every new volume is unbound for a moment.
		}
		cause, fix = ": its volume has not been provisioned", "Ask the platform team to check the storageClass setting."
	case strings.Contains(message, "Insufficient"), strings.Contains(message, "Too many pods"):
		cause, fix = ": none has enough room", "Choose a smaller spec.plan, or ask the platform team for more nodes."
	case strings.Contains(message, "affinity"), strings.Contains(message, "taint"):
		cause, fix = ": none matches its placement", "Choose another spec.plan, or ask the platform team to check the placement settings."
	}
	return kind.Problemf(v1alpha1.ReasonUnschedulable, "No node can take a pod%s. %s", cause, fix)
}

// patience is how long something that takes a moment may take before it is reported.
const patience = 30 * time.Second

func since(timestamp string, now time.Time) time.Duration {
	t, err := time.Parse(time.RFC3339, timestamp)
	if err != nil {
		return 0
	}
	return now.Sub(t)
}

// container is one container of a pod.
type container struct {
	pod, spec, status object.Object
	advice            Advice
}

func (c container) diagnose(now time.Time) *kind.Problem {
	state := c.status.At("state")
	switch waiting := state.At("waiting"); waiting.Text("reason") {
	case "ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull":
		return kind.Problemf(v1alpha1.ReasonImagePullFailed, "The image %s cannot be pulled. %s", c.spec.Text("image"),
			cmp.Or(c.advice.Image, "Ask the platform team to check the images setting."))
	case "CreateContainerConfigError":
		if strings.Contains(waiting.Text("message"), "runAsNonRoot") {
			return c.needsPrivileges("The image would run as root", c.advice.Privileges)
		}
		if message := waiting.Text("message"); strings.Contains(message, "not found") || strings.Contains(message, "find key") {
			return kind.Problemf(v1alpha1.ReasonWaitingForBinding, "A pod cannot start: %s. It starts once that exists.", message)
		}
	case "CreateContainerError":
		return c.cannotStart()
	}

	running := since(state.Text("running", "startedAt"), now)
	if running >= patience {
		if c.status.Bool("ready") || !c.probe().Exists() {
			return nil
		}
		return c.unhealthy()
	}
	// A crashing container is in turn running, terminated and waiting. Its last exit is the same throughout.
	exit := state.At("terminated")
	if !exit.Exists() {
		exit = c.status.At("lastState", "terminated")
	}
	// One that has a probe and passes it has recovered. One without is ready whenever it runs. A finished init container is ready.
	recovered := c.status.Bool("ready") && (c.probe().Exists() || state.At("terminated").Exists())
	finished := exit.Int("exitCode") == 0 && c.pod.Text("spec", "restartPolicy") == "OnFailure"
	if !exit.Exists() || recovered || finished || c.pod.Text("spec", "restartPolicy") == "Never" {
		return nil
	}
	return c.exited(exit)
}

func (c container) probe() object.Object {
	if probe := c.spec.At("startupProbe"); probe.Exists() {
		return probe
	}
	return c.spec.At("readinessProbe")
}

func (c container) logs() string {
	return fmt.Sprintf("kubectl logs -n %s %s -c %s", c.pod.Namespace(), c.pod.Name(), c.status.Text("name"))
}

func (c container) unhealthy() *kind.Problem {
	check := "its health check"
	if get := c.probe().At("httpGet"); get.Exists() {
		check += ", GET " + get.Text("path") + onPort(get)
	} else if tcp := c.probe().At("tcpSocket"); tcp.Exists() {
		check += ", a connection" + onPort(tcp)
	}
	return kind.Problemf(v1alpha1.ReasonHealthCheckFailing, "The container runs but has not passed %s. %s See: %s", check,
		cmp.Or(c.advice.Health, "It may still be starting."), c.logs())
}

func onPort(handler object.Object) string {
	if port := handler.Int("port"); port != 0 {
		return fmt.Sprintf(" on port %d", port)
	}
	return ""
}
