package retained

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/internal/archive"
	"allotment.dev/allotment/internal/backup"
	"allotment.dev/allotment/internal/cluster"
)

const (
	poll = 500 * time.Millisecond
	// collecting is how long the garbage collector is given to take a deleted resource off its children.
	collecting = 10 * time.Second
)

// Purge is the deletion of one resource's remains.
type Purge struct {
	Remains

	// Notes say what goes with the objects, or stays, that their names do not show.
	Notes []string `json:"notes"`

	client *cluster.Client
}

// Prepare finds the remains of the resource that a user has named. It fails unless every one of them can be deleted.
func Prepare(ctx context.Context, client *cluster.Client, kind, name string) (*Purge, error) {
	found, r, err := lookUp(ctx, client, kind, name)
	for start := time.Now(); err == nil && r.isBeingCollected() && time.Since(start) < collecting; {
		time.Sleep(poll)
		found, r, err = lookUp(ctx, client, kind, name)
	}
	if err != nil {
		return nil, err
	}
	p := &Purge{Remains: r, Notes: append(found.notes(r), found.cloudNotes(r)...), client: client}
	err = cmp.Or(p.delete(ctx, []string{metav1.DryRunAll}), found.checkClassIsSeen(ctx, client, r))
	// What cannot be seen would be left behind, and a later resource of this name would take it back.
	if len(found.Unread) > 0 {
		err = cmp.Or(err, found.Unread[0].Forbidden)
	}
	if err != nil {
		return nil, fmt.Errorf("nothing was purged: %w", client.Explain(ctx, err))
	}
	return p, nil
}

func (r Remains) isBeingCollected() bool {
	return slices.ContainsFunc(r.Objects, func(o Object) bool { return o.PartOf == "" && metav1.GetControllerOf(o.live) != nil })
}

// lookUp returns the remains that a user has named, unless their resource exists.
func lookUp(ctx context.Context, client *cluster.Client, word, name string) (Found, Remains, error) {
	found, err := Find(ctx, client)
	if err != nil {
		return found, Remains{}, err
	}
	matches := slices.DeleteFunc(slices.Clone(found.Remains), func(r Remains) bool { return r.Name != name || !r.IsOfKind(word) })
	if len(matches) == 0 {
		return found, Remains{}, found.nothingLeft(ctx, client, word, name)
	}
	r := matches[0]
	for _, other := range matches[1:] {
		if r.Group != "" && other.Group != r.Group {
			return found, r, fmt.Errorf("two kinds have left a %s: name one, as %s.%s or %[2]s.%[4]s", r.Title(), strings.ToLower(r.Kind), r.Group, other.Group)
		}
		// Objects with no group go to whichever resource of this kind and name comes first.
		r.Group, r.Objects, r.Running, r.Exists = other.Group, append(r.Objects, other.Objects...), r.Running || other.Running, r.Exists || other.Exists
	}
	if r.Exists {
		return found, r, stillExists(client, word, r)
	}
	return found, r, cmp.Or(found.forbidden(r), matches[len(matches)-1].unsure)
}

func stillExists(client *cluster.Client, word string, r Remains) error {
	return fmt.Errorf("the %s still exists, so nothing was purged: delete it first, with kubectl delete -n %s %s %s", r.Title(), client.Namespace, strings.ToLower(word), r.Name)
}

func (f *Found) nothingLeft(ctx context.Context, client *cluster.Client, word, name string) error {
	served, err := client.Kinds(ctx)
	if err != nil {
		return err
	}
	kind, err := served.Called(word)
	if err != nil {
		return err
	}
	wanted := Remains{Group: kind.Resource.Group, Kind: kind.Name, Name: name}
	if resource, _ := f.resourceOf(wanted); resource != nil {
		return stillExists(client, word, wanted)
	}
	if len(f.Unread) > 0 {
		return f.Unread[0].Forbidden
	}
	var titles []string
	for _, r := range f.Remains {
		if !r.Exists {
			titles = append(titles, r.Title())
		}
	}
	return cmp.Or(client.CheckNamespace(ctx), fmt.Errorf("no %s has left anything in the namespace %s: %s", wanted.Title(), client.Namespace,
		cluster.Nearest(wanted.Title(), titles, "nor has any other resource, so choose another with -n")))
}

// notes says whose backups go with the remains, and whether their own stay.
func (f *Found) notes(r Remains) []string {
	notes := []string{}
	for _, l := range f.children {
		for _, store := range l.Objects {
			if kind := l.Kind.GroupKind().String(); kind != kindObjectStore && (kind != "Secret" || !backup.IsStore(store.GetName(), store.GetLabels())) {
				continue
			}
			has := func(uid types.UID) bool {
				return slices.ContainsFunc(r.Objects, func(o Object) bool { return o.live.GetUID() == uid })
			}
			kind, name := store.GetLabels()[v1alpha1.LabelKind], store.GetLabels()[v1alpha1.LabelName]
			holdsBackups := has(types.UID(store.GetAnnotations()[archive.AnnotationStorage]))
			switch _, ofClass := r.classKind(); {
			case has(store.GetUID()):
				notes = append(notes, "Its backups stay in their bucket.")
			case holdsBackups && ofClass:
				notes = append(notes, fmt.Sprintf("The backups of the %s %s are in it, and that %[1]s loses its way to them.", kind, name))
			case holdsBackups:
				notes = append(notes, fmt.Sprintf("The backups of the %s %s are in it, and go too.", kind, name))
			}
		}
	}
	slices.Sort(notes)
	return slices.Compact(notes)
}

// Run deletes the objects. It looks again first, since the resource may have come back while its user was being asked.
func (p *Purge) Run(ctx context.Context) error {
	_, now, err := lookUp(ctx, p.client, schema.GroupKind{Group: p.Group, Kind: p.Kind}.String(), p.Name)
	if err != nil {
		return err
	}
	if !slices.EqualFunc(now.Objects, p.Objects, func(a, b Object) bool { return a.live.GetUID() == b.live.GetUID() }) {
		return fmt.Errorf("what the %s has left has just changed, so nothing was purged: run the command again", p.Title())
	}
	// These few requests are not worth leaving half made for an interrupt.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	if err := p.delete(ctx, nil); err != nil {
		return fmt.Errorf("only a part was purged, so run the command again: %w", p.client.Explain(ctx, err))
	}
	return nil
}

func (p *Purge) delete(ctx context.Context, dryRun []string) error {
	for _, o := range p.Objects {
		options := metav1.DeleteOptions{
			DryRun: dryRun, Preconditions: metav1.NewUIDPreconditions(string(o.live.GetUID())), PropagationPolicy: new(metav1.DeletePropagationBackground),
		}
		err := p.client.Objects(o.kind).Delete(ctx, o.Name, options)
		// The garbage collector takes a moment to take the deleted resource off a nested object.
		for dryRun == nil && o.isProtected(err) {
			time.Sleep(poll)
			err = p.client.Objects(o.kind).Delete(ctx, o.Name, options)
		}
		if err != nil && !apierrors.IsNotFound(err) && !o.isProtected(err) {
			return err
		}
	}
	return nil
}

// Wait returns once the objects are gone, and the pods and volumes that operators made for them. Until then a new resource of the
// name could not start afresh. It tells onChange what is left, and with the context's error it returns that too.
func (p *Purge) Wait(ctx context.Context, onChange func(left []string)) (left []string, err error) {
	err = wait.PollUntilContextCancel(ctx, poll, true, func(ctx context.Context) (bool, error) {
		now, err := p.left(ctx)
		if err != nil {
			return false, cmp.Or(ctx.Err(), err)
		}
		left = now
		onChange(left)
		return len(left) == 0, nil
	})
	return left, err
}

func (p *Purge) left(ctx context.Context) ([]string, error) {
	var left []string
	for _, o := range p.Objects {
		now, err := p.client.Get(ctx, o.kind, o.Name, nil)
		if err != nil && !apierrors.IsNotFound(err) {
			return nil, err
		}
		if err == nil && now.GetUID() == o.live.GetUID() {
			left = append(left, o.Kind+" "+o.Name)
		}
	}
	if !slices.ContainsFunc(p.Objects, func(o Object) bool { return o.kind.GroupKind().String() == kindCluster }) && !p.Running {
		return left, nil
	}
	mine := metav1.ListOptions{LabelSelector: labels.Set{v1alpha1.LabelKind: p.Kind, v1alpha1.LabelName: p.Name}.String()}
	pods, err1 := p.client.Core.Pods(p.client.Namespace).List(ctx, mine)
	claims, err2 := p.client.Core.PersistentVolumeClaims(p.client.Namespace).List(ctx, mine)
	if err := errors.Join(err1, err2); err != nil {
		return nil, err
	}
	for _, pod := range pods.Items {
		left = append(left, "Pod "+pod.Name)
	}
	for _, claim := range claims.Items {
		left = append(left, kindClaim+" "+claim.Name)
	}
	slices.Sort(left)
	return slices.Compact(left), nil
}
