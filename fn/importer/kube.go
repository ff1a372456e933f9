package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/manifest"
)

// Objects are Kubernetes objects, from files or from a cluster.
type Objects struct {
	// Documents are the Deployments and CloudNativePG Clusters, and what stands around them.
	Documents []manifest.Document

	// Namespace, if set, leaves out the objects of other namespaces, and is given to the resources.
	Namespace string

	// Only, if set, names the Deployments and Clusters to import, each as Kind/name. The other documents are then only looked up.
	Only []string

	// Unread are the kinds of Surroundings that a cluster refused to list.
	Unread []string
}

// kubeImport is the state of an import of Kubernetes objects.
type kubeImport struct {
	*conversion
	inventory

	only []string
	// used has the objects that a resource stands for, or that a note has spoken of.
	used map[place]bool
	// logins are by the name of their Secret.
	logins map[string]login
}

// ImportObjects converts each Deployment to an App that runs beside it, and each CloudNativePG Cluster to a Database that adopts it.
// It reads no Secret's value.
func ImportObjects(objects Objects, opts Options) (*Result, error) {
	if opts.Git != "" || len(opts.Profiles) > 0 || opts.Images[""] != "" {
		return nil, errors.New("nothing is built from a Deployment, and it has no profiles: leave out --git and --profile, and write --image DEPLOYMENT=IMAGE")
	}
	ki := &kubeImport{conversion: newConversion(opts), only: objects.Only, used: map[place]bool{}, logins: map[string]login{}}
	ki.locate = locator(objects.Documents)
	var err error
	if ki.namespace, err = namespaceOf(objects); err != nil {
		return nil, err
	}
	if ki.inventory, err = takeInventory(objects.Documents, ki.namespace); err != nil {
		return nil, err
	}
	for _, cluster := range ki.clusters {
		if err := ki.addCluster(cluster); err != nil {
			return nil, err
		}
	}
	for _, deployment := range ki.deployments {
		if !ki.takes(deployment.kubeObject) {
			continue
		}
		if err := ki.addApp(deployment); err != nil {
			return nil, err
		}
	}
	if err := cmp.Or(ki.checkTaken(), ki.checkImages()); err != nil {
		return nil, err
	}
	for _, kind := range objects.Unread {
		ki.todof(nil, "", "You may not list the kind %s, so no such object is taken into account. Import again as someone who may.", kind)
	}
	ki.reportUnused()
	ki.finish()
	return ki.write()
}

// namespaceOf returns the one namespace that is imported, or "" if nothing names one.
func namespaceOf(objects Objects) (string, error) {
	if objects.Namespace != "" {
		return objects.Namespace, nil
	}
	var names []string
	for _, doc := range objects.Documents {
		if kind := doc.Object.GroupVersionKind(); (kind == deploymentKind || kind == clusterKind) && doc.Object.GetNamespace() != "" {
			names = append(names, doc.Object.GetNamespace())
		}
	}
	slices.Sort(names)
	if names = slices.Compact(names); len(names) > 1 {
		return "", fmt.Errorf("the objects are in the namespaces %s: import one at a time, with -n", strings.Join(names, ", "))
	}
	return strings.Join(names, ""), nil
}

// takes reports whether a Deployment or Cluster is to be imported. One that has a controller would be made again after the move.
func (ki *kubeImport) takes(o kubeObject) bool {
	if ki.only != nil && !slices.Contains(ki.only, o.kind+"/"+o.name) {
		return false
	}
	ki.used[o.at] = true
	switch owner := metav1.GetControllerOfNoCopy(o.meta); {
	case o.meta.GetLabels()[v1alpha1.LabelKind] != "":
		ki.notef(o.at, "%s is not imported: it is part of the %s %s already.", o, o.meta.GetLabels()[v1alpha1.LabelKind], o.meta.GetLabels()[v1alpha1.LabelName])
	case owner != nil:
		ki.todof(nil, o.at, "%s is not imported: it is run by the %s %s. Leave it to that.", o, owner.Kind, owner.Name)
	default:
		return true
	}
	return false
}

func (ki *kubeImport) checkTaken() error {
	switch {
	case len(ki.resources) > 0:
		return nil
	case len(ki.notes) > 0:
		return errors.New(ki.notes[0].Message)
	case ki.namespace != "":
		return fmt.Errorf("there is no Deployment of apps/v1 and no CloudNativePG Cluster of the namespace %s among the objects", ki.namespace)
	default:
		return errors.New("there is no Deployment of apps/v1 and no CloudNativePG Cluster among the objects")
	}
}

// staying are the kinds that an App works with as they are.
var staying = []schema.GroupKind{{Kind: kindSecret}, {Kind: kindConfigMap}, {Kind: "Namespace"}, {Kind: "ServiceAccount"}}

// reportUnused accounts for each object of the files that nothing has come of.
func (ki *kubeImport) reportUnused() {
	if ki.only != nil {
		return
	}
	for _, o := range ki.all {
		switch kind := o.meta.GroupVersionKind(); {
		case ki.used[o.at] || metav1.GetControllerOfNoCopy(o.meta) != nil:
		case slices.Contains(staying, kind.GroupKind()) || kind.Group == v1alpha1.Group:
			ki.notef(o.at, "%s stays as it is.", o)
		case slices.Contains(Surroundings(), kind):
			ki.todof(nil, o.at, "%s is not imported, since it concerns nothing that is. Keep it.", o)
		default:
			ki.todof(nil, o.at, "%s (%s) is not imported. Keep it, and check whether it names something that has moved.", o, kind.GroupVersion())
		}
	}
	if ki.elsewhere > 0 {
		ki.notef("", "Objects of other namespaces than %s are passed over: %d.", ki.namespace, ki.elsewhere)
	}
}

// freeName returns a name for a resource that no other of its kind has, and for which taken is false.
func (ki *kubeImport) freeName(text, suffix, kind string, taken func(name string) bool) string {
	for {
		name := ki.fresh(toName(text, kind, suffix), kind)
		if !ki.has(v1alpha1.Group, kind, name) && !taken(name) {
			return name
		}
	}
}

// mentions reports whether any object has a name or refers to it. The Secrets and ConfigMaps of a cluster are known only that way.
func (ki *kubeImport) mentions(name string) bool {
	return slices.ContainsFunc(ki.all, func(o kubeObject) bool { return hasText(o.value, name) })
}

func hasText(value any, text string) bool {
	switch v := value.(type) {
	case map[string]any:
		for _, item := range v {
			if hasText(item, text) {
				return true
			}
		}
		return false
	case []any:
		return slices.ContainsFunc(v, func(item any) bool { return hasText(item, text) })
	default:
		return v == text
	}
}

// addApp adds the App of a Deployment.
func (ki *kubeImport) addApp(d typed[appsv1.Deployment]) error {
	pod := d.key("spec", "template", "spec")
	if len(d.v.Spec.Template.Spec.Containers) == 0 || d.v.Spec.Selector == nil {
		return ki.errorAt(pod.at, "%s has no containers or no selector. If it is a patch, import the output of kustomize build", d)
	}
	app := ki.add(kindApp, d.name, d.at)
	app.name = ki.freeName(d.name, "-app", kindApp, func(name string) bool {
		return ki.has(appsv1.GroupName, "Deployment", name) || ki.has("", "Service", name) || ki.mentions(name+"-secrets") || ki.mentions(name+"-env")
	})
	w := &workload{kubeImport: ki, app: app, deployment: d, pod: &d.v.Spec.Template.Spec, podField: pod}
	return w.convert()
}
