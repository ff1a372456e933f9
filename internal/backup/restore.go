package backup

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/object"
	"allotment.dev/allotment/internal/archive"
)

// restore is how far the resource's start from a backup, or a return to one, has come.
//
// The steps follow each other by what is observed. One Job chooses a snapshot. The claim is created or marked as being filled, and a
// second Job fills it. The Secret of generated values is created. Only then is the mark taken off, and only once that is seen may a
// pod start. So no Job can restore over what a pod has written.
type restore struct {
	// marks are the claim's next annotations.
	marks marks

	// wait keeps the resource's pods from starting, and claimWait and valuesWait its claim and its Secret from being created.
	wait, claimWait, valuesWait *kind.Problem
	// problem says that a restore in place has not begun, which holds nothing.
	problem, refusal *kind.Problem
	// isNext says that it begins once no backup runs, so none may start.
	isNext bool

	values   map[string]string
	children []kind.Child
}

func (w *Work) planRestore() restore {
	r := restore{marks: marksOf(w.claim.Object)}
	recovers := w.Backup != nil && w.Backup.Recover
	switch asked := w.asked(); {
	case w.Volume != nil && (!w.claim.Exists() || r.marks.filling == fillingNew):
		r.marks.done, r.marks.request = asked.done, asked.request
		if recovers || w.Restore != nil || r.marks.filling != "" {
			return w.startFromBackup(r, recovers)
		}
	case w.Restore != nil && w.claim.Annotation(v1alpha1.AnnotationLastDesired) == "":
		// Nothing says whether a request is an old one, which must not replace what someone has just rescued.
		r.refusal = kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, w.Field+".restore",
			"the volume %s was made by hand, and is left as it is. Remove restore to use its data.", w.Volume.Name)
	case w.Restore != nil && (asked.request != "" && asked.request != r.marks.request || r.marks.filling != ""):
		return w.restoreInPlace(r, asked)
	case r.marks.filling != "":
		r.wait = kind.FieldProblemf(v1alpha1.ReasonRestoreFailed, w.Field+".restore",
			"it was removed before the restore was complete, so the disk may have only some of the files. Put it back. "+
				"To start with the files as they are, run: kubectl annotate pvc %s -n %s %s-", w.Volume.Name, w.Namespace, annotationFilling)
	case w.Restore != nil && asked.done != r.marks.done:
		r.refusal = w.hasData()
	case recovers && w.needsValues():
		return w.recoverValues(r)
	}
	return r
}

func (w *Work) namesSource() bool {
	return w.Restore != nil && (w.Restore.From != "" || w.Restore.Archive != "")
}

func (w *Work) needsValues() bool { return w.Generates && !w.credentials().Exists() }

func (w *Work) hasData() *kind.Problem {
	fix := "Remove restore to use that data, or restore into a " + w.Kind + " of another name."
	if w.Kind != "Bucket" {
		fix = "To replace its files, give restore.request a new text. To keep them, remove restore."
	}
	return kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, w.Field+".restore", "the volume %s already has data, which did not come from this restore. %s",
		w.Volume.Name, fix)
}

// startFromBackup fills a new volume. Beside recover, a request to restore in place is one that an earlier life has carried out.
func (w *Work) startFromBackup(r restore, recovers bool) restore {
	var found choice
	if recovers {
		found = w.chooseNewest()
	}
	if isDone := recovers && (!w.namesSource() || found.Archive != "" && w.Restore.Request != ""); found.Wait == nil && w.Restore != nil && !isDone {
		var newest bool
		if newest, found.Wait = archive.Recovers(w.Request, w.Field+".backup.recover", found.Archive, w.Restore.Archive); !newest && found.Wait == nil {
			r.children, found = found.Children, w.chooseNamed()
		}
	}
	r.children, r.values = append(r.children, found.Children...), found.values
	switch {
	case found.Wait != nil:
		r.wait, r.claimWait, r.valuesWait = found.Wait, found.Wait, found.Wait
	case found.Files:
		return w.fill(r, found, fillingNew)
	case r.marks.filling != "":
		r.wait = kind.FieldProblemf(v1alpha1.ReasonRestoreFailed, w.Field,
			"the volume was being filled from a backup that the spec no longer leads to. Put the spec back, or delete the %s and apply it again.", w.Kind)
		r.valuesWait = r.wait
	}
	return r
}

func (w *Work) restoreInPlace(r restore, asked marks) restore {
	found := w.chooseNamed()
	r.children, r.values = found.Children, found.values
	if r.isNext = found.Wait == nil; r.isNext && r.marks.filling == "" && w.isBackingUp() {
		found.Wait = kind.Problemf(v1alpha1.ReasonProvisioning, "The restore begins once no backup is running. See: %s", w.Logs(archive.StepBackup))
	}
	if found.Wait == nil {
		r.marks.done, r.marks.request = asked.done, asked.request
		return w.fill(r, found, fillingAgain)
	}
	// Until the restore can begin, the pods keep running.
	if r.problem, r.valuesWait = found.Wait, found.Wait; r.marks.filling != "" {
		r.wait = found.Wait
	}
	return r
}

// fill restores a snapshot's files, once the claim is seen to be marked and nothing else has it.
func (w *Work) fill(r restore, found choice, how string) restore {
	marked := r.marks.filling != ""
	r.marks.filling = how
	r.wait = kind.Problemf(v1alpha1.ReasonProvisioning, "Restoring the backup of %s from the archive %s.", found.Time, found.Archive)
	r.valuesWait = r.wait
	if !marked || !w.Volume.Stopped || w.isBackingUp() {
		return r
	}

	reply := w.Ask(archive.Question{
		Step: archive.StepRestore, Pod: w.restorePod(found.source, found.Answer), About: []string{w.claim.UID(), r.marks.request},
		Field: found.field, Doing: r.wait.Message, Cannot: "the files cannot be restored",
	})
	r.children = append(r.children, reply.Children...)
	if reply.Wait != nil {
		r.wait, r.valuesWait = reply.Wait, reply.Wait
		return r
	}
	if r.valuesWait = nil; !w.needsValues() {
		r.marks.filling, r.marks.from = "", found.Archive+" at "+found.Time
	}
	return r
}

// isBackingUp reports whether a backup runs or could start, which would take a half-restored volume for a whole one.
func (w *Work) isBackingUp() bool {
	schedule := w.Child(keySchedule)
	return schedule.Exists() && !schedule.Bool("spec", "suspend") || slices.ContainsFunc(w.Pods(), func(pod object.Object) bool {
		phase := corev1.PodPhase(pod.Text("status", "phase"))
		return pod.Label(archive.LabelComponent) == string(archive.StepBackup) && phase != corev1.PodSucceeded && phase != corev1.PodFailed
	})
}

func (w *Work) recoverValues(r restore) restore {
	found := w.chooseNewest()
	r.children, r.values, r.wait, r.valuesWait = found.Children, found.values, found.Wait, found.Wait
	return r
}

// choice is a snapshot to restore. With no Wait and no Archive, there is none.
type choice struct {
	archive.Reply

	field  string
	source source
	values map[string]string
}

func (w *Work) chooseNewest() choice {
	field := w.Field + ".backup"
	l, unbound := archive.Locate(w.Request, field+".bucket", w.Backup.Bucket)
	s := source{location: archive.Binding(w.Backup.Bucket), keySecret: string(w.Backup.KeySecret)}
	return w.choose(archive.Search(field+".recover", w.Backup.Bucket, l), s, field+".keySecret", unbound)
}

// chooseNamed finds the snapshot that restore names.
func (w *Work) chooseNamed() choice {
	spec, field := w.Restore, w.Field+".restore"
	s, keyField, wait := w.namedSource(field)
	if s.notAfter = timeOf(spec.Time); spec.Time != "" && s.notAfter.IsZero() {
		wait = kind.FieldProblemf(v1alpha1.ReasonRestoreFailed, field+".time", "there is no such day as %s.", strings.Split(spec.Time, "T")[0])
	}
	// A backup that ends meanwhile may prune the one that was chosen.
	about := []string{spec.Request, w.XR.Text("status", "backup", "earliestRestore")}
	found := w.choose(archive.Question{
		Step: archive.StepFind, About: about, Field: field,
		Doing: "Looking for the backup to restore.", Cannot: "the backup cannot be read from the archive " + s.archive,
	}, s, keyField, wait)
	if found.Wait == nil && !found.Files {
		found.Wait = kind.FieldProblemf(v1alpha1.ReasonRestoreFailed, field,
			"the archive %s has only generated values, and no files. Name an archive of the time when there was a disk.", s.archive)
	}
	return found
}

// namedSource reads another resource's store and not the resource, so that a retained one serves as well.
func (w *Work) namedSource(field string) (s source, keyField string, wait *kind.Problem) {
	spec := w.Restore
	if spec.Archive != "" {
		s, keyField = source{location: archive.Binding(spec.Bucket), keySecret: string(spec.KeySecret), archive: spec.Archive}, field+".keySecret"
		if s.keySecret == "" && w.Backup != nil {
			s.keySecret, keyField = string(w.Backup.KeySecret), w.Field+".backup.keySecret"
		}
		_, wait = archive.Locate(w.Request, field+".bucket", spec.Bucket)
		return s, keyField, wait
	}

	from := cmp.Or(spec.From, w.Name)
	name := storeName(from, w.Kind)
	secret := w.Get(kind.Secret(name))
	s = source{location: name, keySecret: name, archive: storeIn(secret).archive}
	if s.archive == "" || secret.Label(v1alpha1.LabelKind) != w.Kind || secret.Label(v1alpha1.LabelName) != from {
		wait = kind.FieldProblemf(v1alpha1.ReasonRestoreFailed, field,
			"there is no %s %s with backups in this namespace. If it is gone, name its backups with restore.bucket and restore.archive.", w.Kind, from)
	}
	return s, field, wait
}

func (w *Work) choose(q archive.Question, s source, keyField string, wait *kind.Problem) choice {
	w.Pods() // Asking for them together with the Secrets saves a call.
	key, noKey := readKey(w.Request, keyField, s.keySecret)
	found := choice{field: q.Field, source: s}
	if found.Wait = cmp.Or(wait, noKey); found.Wait != nil {
		return found
	}
	q.Pod = w.choosePod(s)
	if found.Reply = w.Ask(q); found.Wait != nil || !w.needsValues() {
		return found
	}
	var err error
	if found.values, err = unseal(key, found.Sealed); err != nil {
		found.Wait = kind.FieldProblemf(v1alpha1.ReasonRestoreFailed, keyField,
			"the generated values in the archive %s cannot be read, since %s. Use the key that the backup was taken with.", found.Archive, err)
	}
	return found
}
