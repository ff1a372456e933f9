package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/manifest"
	"allotment.dev/allotment/fn/untyped"
)

var (
	deploymentKind = appsv1.SchemeGroupVersion.WithKind("Deployment")
	clusterKind    = cnpg.SchemeGroupVersion.WithKind("Cluster")
	serviceKind    = corev1.SchemeGroupVersion.WithKind("Service")
	claimKind      = corev1.SchemeGroupVersion.WithKind("PersistentVolumeClaim")
	ingressKind    = networkingv1.SchemeGroupVersion.WithKind("Ingress")
	policyKind     = networkingv1.SchemeGroupVersion.WithKind("NetworkPolicy")
	autoscalerKind = autoscalingv2.SchemeGroupVersion.WithKind("HorizontalPodAutoscaler")
	budgetKind     = policyv1.SchemeGroupVersion.WithKind("PodDisruptionBudget")
	httpRouteKind  = schema.GroupVersionKind{Group: gatewayv1.GroupName, Version: "v1", Kind: "HTTPRoute"}
)

// Surroundings returns the kinds that ImportObjects looks at. Secret is not among them.
func Surroundings() []schema.GroupVersionKind {
	own := schema.GroupVersion{Group: v1alpha1.Group, Version: v1alpha1.Version}
	return []schema.GroupVersionKind{
		deploymentKind, clusterKind, serviceKind, ingressKind, httpRouteKind, autoscalerKind, claimKind, policyKind, budgetKind,
		own.WithKind(kindApp), own.WithKind(kindDatabase),
	}
}

// field is a value of an object as it was written, and its place, which starts with the object's number: [2].spec.replicas.
type field struct {
	at    place
	value any
}

func (f field) key(keys ...string) field {
	for _, key := range keys {
		f = field{f.at.key(key), untyped.At(f.value, key)}
	}
	return f
}

func (f field) item(i int) field {
	if items := untyped.List(f.value); i < len(items) {
		return field{f.at.item(i), items[i]}
	}
	return field{at: f.at.item(i)}
}

// locator returns the function that finds a place in the documents.
func locator(docs []manifest.Document) func(place) Note {
	return func(at place) Note {
		number, path, _ := strings.Cut(strings.TrimPrefix(string(at), "["), "]")
		i, err := strconv.Atoi(number)
		if err != nil {
			return Note{}
		}
		path = strings.TrimPrefix(path, ".")
		return Note{File: docs[i].File, Line: docs[i].LineOf(path), Field: path}
	}
}

func (c *conversion) errorAt(at place, format string, args ...any) error {
	where := c.locate(at)
	return errors.New(manifest.Problem{File: where.File, Line: where.Line, Field: where.Field, Message: fmt.Sprintf(format, args...)}.String())
}

// kubeObject is one object of any kind.
type kubeObject struct {
	field

	kind, name string
	meta       *unstructured.Unstructured
}

func (o kubeObject) String() string { return "The " + o.kind + " " + o.name }

// phrase names the object inside a sentence.
func (o kubeObject) phrase() string { return "the " + o.kind + " " + o.name }

// typed is an object that has been decoded.
type typed[T any] struct {
	kubeObject

	v *T
}

// inventory is the objects of one namespace.
type inventory struct {
	all   []kubeObject
	named map[[3]string]manifest.Document
	// elsewhere counts those of other namespaces.
	elsewhere int

	deployments []typed[appsv1.Deployment]
	clusters    []typed[cnpg.Cluster]
	services    []typed[corev1.Service]
	claims      []typed[corev1.PersistentVolumeClaim]
	ingresses   []typed[networkingv1.Ingress]
	httpRoutes  []typed[gatewayv1.HTTPRoute]
	policies    []typed[networkingv1.NetworkPolicy]
	autoscalers []typed[autoscalingv2.HorizontalPodAutoscaler]
	budgets     []typed[policyv1.PodDisruptionBudget]
}

func (inv *inventory) has(group, kind, name string) bool {
	return inv.named[[3]string{group, kind, name}].Object != nil
}

// takeInventory takes an object that names no namespace to be in the given one.
func takeInventory(docs []manifest.Document, namespace string) (inventory, error) {
	inv := inventory{named: map[[3]string]manifest.Document{}}
	for i, doc := range docs {
		if namespace != "" && cmp.Or(doc.Object.GetNamespace(), namespace) != namespace {
			inv.elsewhere++
			continue
		}
		kind := doc.Object.GroupVersionKind()
		o := kubeObject{field{place("").item(i), doc.Object.Object}, kind.Kind, doc.Object.GetName(), doc.Object}
		id := [3]string{kind.Group, o.kind, o.name}
		first, again := inv.named[id]
		switch isRead := slices.Contains(Surroundings(), kind); {
		case again && reflect.DeepEqual(first.Object.Object, doc.Object.Object):
			continue
		case again && isRead:
			return inv, errors.New(doc.Problem("metadata.name", fmt.Sprintf(
				"%s is also at %s: give one of the two, or if this is a patch, the output of kustomize build", o.phrase(), first.Problem("", "").Place())).String())
		case o.name == "" && isRead:
			return inv, errors.New(doc.Problem("metadata.name", "a name is required").String())
		}
		inv.named[id], inv.all = doc, append(inv.all, o)
		if err := inv.decode(o); err != nil {
			return inv, errors.New(undecodable(doc, err).String())
		}
	}
	return inv, nil
}

func (inv *inventory) decode(o kubeObject) error {
	switch kind := o.meta.GroupVersionKind(); {
	case kind == deploymentKind:
		return decodeTo(&inv.deployments, o)
	case kind == clusterKind:
		return decodeTo(&inv.clusters, o)
	case kind == serviceKind:
		return decodeTo(&inv.services, o)
	case kind == claimKind:
		return decodeTo(&inv.claims, o)
	case kind == ingressKind:
		return decodeTo(&inv.ingresses, o)
	case kind == policyKind:
		return decodeTo(&inv.policies, o)
	case kind == budgetKind:
		return decodeTo(&inv.budgets, o)
	case kind.GroupKind() == httpRouteKind.GroupKind():
		return decodeTo(&inv.httpRoutes, o)
	case kind.GroupKind() == autoscalerKind.GroupKind():
		return decodeTo(&inv.autoscalers, o)
	default:
		return nil
	}
}

func decodeTo[T any](list *[]typed[T], o kubeObject) error {
	data, err := json.Marshal(o.value)
	if err != nil {
		return err
	}
	v := new(T)
	*list = append(*list, typed[T]{o, v})
	return kubejson.Unmarshal(data, v)
}

func undecodable(doc manifest.Document, err error) manifest.Problem {
	mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return doc.Problem("", "Kubernetes would refuse this "+doc.Object.GetKind()+": "+err.Error())
	}
	found, _, _ := strings.Cut(mistyped.Value, " ")
	message := "Kubernetes would refuse this " + found + " here"
	if mistyped.Type.Kind() == reflect.String {
		message += ": it wants text, so put the value in quotes"
	}
	return doc.Problem(mistyped.Field, message)
}
