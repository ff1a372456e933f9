package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
)

const (
	defaultGraceSeconds = corev1.DefaultTerminationGracePeriodSeconds
	maxGraceSeconds     = 3600
)

// workload converts one Deployment.
type workload struct {
	*kubeImport

	app        *resource
	deployment typed[appsv1.Deployment]
	pod        *corev1.PodSpec
	podField   field

	// main becomes the App's program, and sidecars start before it.
	main     container
	sidecars []container
	// serviceNames are those of the Services that lead to its pods.
	serviceNames []string
	// reads names the Secrets and ConfigMaps that the App goes on reading.
	reads []string
}

// container is one of a pod's.
type container struct {
	*corev1.Container
	field

	// phrase names it inside a sentence.
	phrase string
}

func (w *workload) convert() error {
	s, d := &w.app.spec, w.deployment
	once := w.sortContainers()
	for _, c := range w.containers() {
		if err := w.count(len(c.Env), c.at); err != nil {
			return err
		}
		w.reportContainer(c)
	}
	s.Image = cmp.Or(w.Images[d.name], w.main.Image)
	for _, secret := range w.pod.ImagePullSecrets {
		if secret.Name != "" && !slices.Contains(s.ImagePullSecrets, named{secret.Name}) {
			s.ImagePullSecrets = append(s.ImagePullSecrets, named{w.read(kindSecret, secret.Name)})
		}
	}
	w.expose()
	w.setProgram(s, w.main)
	s.Plan = w.planFor(w.main)
	w.setHealthCheck()
	w.setUser()
	w.addSidecars()
	w.setScale()
	w.mountVolumes()
	for _, c := range once {
		w.addInitContainer(c)
	}
	if grace := ptr.Deref(w.pod.TerminationGracePeriodSeconds, defaultGraceSeconds); grace != defaultGraceSeconds {
		s.StopTimeout = fmt.Sprintf("%ds", min(max(grace, 1), maxGraceSeconds))
		if grace > maxGraceSeconds {
			w.todof(w.app, w.podField.at.key("terminationGracePeriodSeconds"), "%s had %d seconds to stop, and an App has an hour at most.", d.name, grace)
		}
	}
	w.reportPod()
	w.reportSelectors()
	w.explainMove()
	return nil
}

func (w *workload) containers() []container { return append([]container{w.main}, w.sidecars...) }

// sortContainers picks the main container and the sidecars, and returns the init containers that run to their end.
func (w *workload) sortContainers() (once []container) {
	wrap := func(list []corev1.Container, key string, i int) container {
		return container{&list[i], w.podField.key(key).item(i), "the container " + list[i].Name + " of " + w.deployment.name}
	}
	for i, c := range w.pod.InitContainers {
		if wrapped := wrap(w.pod.InitContainers, "initContainers", i); ptr.Deref(c.RestartPolicy, "") == corev1.ContainerRestartPolicyAlways {
			w.sidecars = append(w.sidecars, wrapped)
		} else {
			once = append(once, wrapped)
		}
	}
	name := cmp.Or(w.deployment.v.Spec.Template.Annotations["kubectl.kubernetes.io/default-container"], w.deployment.name)
	main := slices.IndexFunc(w.pod.Containers, func(c corev1.Container) bool { return c.Name == name })
	if main < 0 {
		// Helm calls a Deployment <release>-<chart>, and its container <chart>.
		main = max(0, slices.IndexFunc(w.pod.Containers, func(c corev1.Container) bool { return strings.HasSuffix(name, "-"+c.Name) }))
	}
	for i := range w.pod.Containers {
		if c := wrap(w.pod.Containers, "containers", i); i == main {
			w.main = c
		} else {
			w.sidecars = append(w.sidecars, c)
			w.notef(c.at, "it becomes a sidecar, which starts before the container %s and stops after it.", w.pod.Containers[main].Name)
		}
	}
	return once
}

// read notes that the App reads a Secret or ConfigMap, and returns its name.
func (w *workload) read(kind, name string) string {
	if entry := kind + " " + name; !slices.Contains(w.reads, entry) {
		w.reads = append(w.reads, entry)
	}
	return name
}

func (w *workload) reportContainer(c container) {
	w.rest(w.app, c.phrase, c.field, containerFields)
	for i := range c.Ports {
		w.rest(w.app, "a port of "+c.phrase, c.key("ports").item(i), portFields)
	}
	// Kubernetes itself always pulls an image whose tag is latest or absent, and a digest names one image for ever.
	if _, tag := splitImage(c.Image); c.ImagePullPolicy == corev1.PullAlways && tag != "" && tag != "latest" && !strings.Contains(c.Image, "@") {
		w.todof(w.app, c.at.key("imagePullPolicy"), "The image of %s is no longer pulled for each pod. Give each build a tag of its own.", c.phrase)
	} else if c.ImagePullPolicy == corev1.PullNever {
		w.todof(w.app, c.at.key("imagePullPolicy"), "The image of %s was never pulled, and now may be. Put it in a registry.", c.phrase)
	}
	hooks := fieldRules{remarks: map[string]remark{
		"postStart": toDo("an App has no hooks. Do that in the command."),
		"preStop":   toDo("an App has no hooks. A server gets ten seconds to drain and then SIGTERM, so have the program act on that."),
	}}
	w.rest(w.app, c.phrase, c.key("lifecycle"), hooks)
}

func (w *workload) reportPod() {
	d := w.deployment
	pods := "the pods of " + d.name
	w.rest(w.app, d.phrase(), d.key("spec"), deploymentFields)
	w.rest(w.app, pods, w.podField, podFields)
	w.reportAnnotations(w.app, d.phrase(), d.key("metadata"))
	w.reportAnnotations(w.app, pods, d.key("spec", "template", "metadata"))
	w.notef(d.key("spec", "template", "metadata", "labels").at, "not imported: an App has labels of its own. Check the monitors and alerts that select these.")
	if account := cmp.Or(w.pod.ServiceAccountName, w.pod.DeprecatedServiceAccount, "default"); account != "default" {
		w.todof(w.app, w.podField.at.key("serviceAccountName"), "%s ran as the ServiceAccount %s. An App has its own, with no token, no rights, "+
			"no cloud identity and none of that one's pull secrets. If it needs one of those, ask your platform team.", d.name, account)
	}
	strategy := d.v.Spec.Strategy
	if update := ptr.Deref(strategy.RollingUpdate, appsv1.RollingUpdateDeployment{}); strategy.Type == appsv1.RecreateDeploymentStrategyType ||
		update.MaxSurge != nil && strings.TrimSuffix(update.MaxSurge.String(), "%") == "0" {
		w.todof(w.app, d.key("spec", "strategy").at, "%s stopped an old pod before it started a new one. An App does so only if it has a disk, "+
			"and it starts beside the Deployment. If two must never run at once, scale the Deployment to zero first.", d.name)
	} else if update.MaxSurge != nil && update.MaxSurge.String() != "25%" || update.MaxUnavailable != nil && update.MaxUnavailable.String() != "25%" {
		w.notef(d.key("spec", "strategy").at, "not imported: %s", rolledByApp.text)
	}
}

// selects reports whether a selector matches the Deployment's pods.
func (w *workload) selects(selector *metav1.LabelSelector) bool {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	return err == nil && parsed.Matches(labels.Set(w.deployment.v.Spec.Template.Labels))
}

// reportSelectors speaks of the objects that find the pods by their labels, and so will not find the App's.
func (w *workload) reportSelectors() {
	picks := func(selector *metav1.LabelSelector) bool { return selector.Size() > 0 && w.selects(selector) }
	for _, policy := range w.policies {
		selectors := []*metav1.LabelSelector{&policy.v.Spec.PodSelector}
		for _, rule := range policy.v.Spec.Ingress {
			for _, peer := range rule.From {
				selectors = append(selectors, peer.PodSelector)
			}
		}
		for _, rule := range policy.v.Spec.Egress {
			for _, peer := range rule.To {
				selectors = append(selectors, peer.PodSelector)
			}
		}
		if slices.ContainsFunc(selectors, picks) {
			w.used[policy.at] = true
			w.todof(w.app, policy.at, "%s names the pods of %s, and not those of the App. Before the move, give it or a copy the labels %s.",
				policy, w.deployment.name, labels.Set(w.selector()))
		}
	}
	for _, budget := range w.budgets {
		if picks(budget.v.Spec.Selector) {
			w.used[budget.at] = true
			w.todof(w.app, budget.at, "%s is not imported: an App with several pods has a budget of its own, which lets one go at a time. "+
				"Delete it with the Deployment.", budget)
		}
	}
}

// explainMove says in what order the App takes the Deployment's place.
func (w *workload) explainMove() {
	d, name := w.deployment, w.app.name
	if len(w.app.spec.Domains) > 0 {
		w.todof(w.app, d.at, "The App %s runs beside the Deployment %s, and gets requests for its domains once it is up. To try it first, apply it "+
			`without spec.domains. Then follow "Move a host to an App" in docs/routing.md, and delete the Deployment last.`, name, d.name)
	} else {
		w.todof(w.app, d.at, "The App %s runs beside the Deployment %s, so both work until you delete that.", name, d.name)
	}
	if len(w.reads) > 0 {
		w.todof(w.app, d.at, "%s reads the same objects as %s: %s. Keep them when you remove the Deployment; helm uninstall and a GitOps tool's "+
			"pruning would delete those that came with it.", name, d.name, strings.Join(w.reads, ", "))
	}
}
