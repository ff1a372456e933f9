package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/internal/cluster/clustertest"
	"allotment.dev/allotment/internal/overview"
)

// left is an object that a resource has retained. marks are further annotations, and fields further fields.
func left(apiVersion, kind, name, ownerKind, ownerName, marks, fields string) string {
	return fmt.Sprintf(`---
{apiVersion: %s, kind: %s, metadata: {name: %s, uid: %[3]s, labels: {allotment.dev/kind: %s, allotment.dev/name: %s, allotment.dev/retain: "true"},
  annotations: {allotment.dev/holds: data, %s}}, %s}
`, apiVersion, kind, name, ownerKind, ownerName, marks, fields)
}

// afterDeletions has a healthy App shop, and what a Database orders and a Bucket backups have left.
func afterDeletions(t *testing.T) *clustertest.Server {
	t.Helper()
	const ours = "allotment.dev/group: allotment.dev"
	s := clustertest.New(t, settled(t, resourceText("App", "shop", "image: shop:1", "disk: {mountPath: /data}"))+"\n"+
		left("v1", "Secret", "orders.database-credentials", "Database", "orders", ours, "")+
		left("postgresql.cnpg.io/v1", "Cluster", "orders-db", "Database", "orders", ours, "spec: {instances: 2, imageName: 'postgres:17', storage: {size: 1Gi}}")+
		left("barmancloud.cnpg.io/v1", "ObjectStore", "orders.database-backup", "Database", "orders", ours+", allotment.dev/storage-uid: backups-bucket", "")+
		left("v1", "PersistentVolumeClaim", "backups-bucket", "Bucket", "backups", "", "spec: {resources: {requests: {storage: 5Gi}}}"))
	s.Edit("App", "shop", func(o *unstructured.Unstructured) { clustertest.Report(o, v1alpha1.ReasonAvailable, "") })
	return s
}

func TestStatusShowsWhatIsRetainedWithoutSecrets(t *testing.T) {
	s := afterDeletions(t)
	s.Refuse = forbid("list", "secrets")
	got := against(t, s, "", "status")
	for _, want := range []string{
		"App   shop  Healthy  Available", "Database orders is deleted, and has left these, which still run:", "PostgreSQL 17, 2 servers running, 1Gi each",
		"allotment purge database orders", "a volume of 5Gi", "you may not list them: Secret.",
	} {
		if got.code != 0 || !strings.Contains(got.out, want) || strings.Contains(got.out, "App shop is deleted") {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
}

func TestStatusOfOneName(t *testing.T) {
	s := afterDeletions(t)
	for word, want := range map[string]string{"shop": "1 0", "app/shop": "1 0", "orders": "0 1", "databases/orders": "0 1"} {
		var v overview.Overview
		got := against(t, s, "", "status", word, "-o", "json")
		if err := json.Unmarshal([]byte(got.out), &v); err != nil || fmt.Sprint(len(v.Resources), len(v.Retained)) != want {
			t.Errorf("%s: got %+v, want %s resources and remains", word, got, want)
		}
	}
	for word, want := range map[string]string{"shpo": `did you mean "shop"?`, "app/orders": `no App "orders"`, "ap/shop": `did you mean "App"?`} {
		if got := against(t, s, "", "status", word); got.code != 1 || !strings.Contains(got.err, want) {
			t.Errorf("%s: got %+v, want %q", word, got, want)
		}
	}
}

func TestPurgeDeletesTheDataBeforeItsPasswords(t *testing.T) {
	s := afterDeletions(t)
	if got := against(t, s, "", "purge", "database", "orders", "--yes"); got.code != 0 || !strings.Contains(got.out, "Its backups stay") {
		t.Errorf("got %+v", got)
	}
	expectWrites(t, s, "delete Cluster orders-db", "delete ObjectStore orders.database-backup", "delete Secret orders.database-credentials")
}

func TestPurgeCoversABlueprintsKinds(t *testing.T) {
	s := clustertest.New(t, left("v1", "Service", "a", "Bucket", "x", "allotment.dev/group: example.org", "")+
		left("v1", "Secret", "b", "Bucket", "x", "allotment.dev/group: allotment.dev", ""))
	if got := against(t, s, "", "purge", "bucket", "x", "-y"); got.code != 1 || !strings.Contains(got.err, "bucket.allotment.dev or bucket.example.org") {
		t.Errorf("got %+v, want to be asked which", got)
	}
	if got := against(t, s, "", "purge", "bucket.example.org", "x", "-y"); got.code != 0 {
		t.Errorf("got %+v", got)
	}
	expectWrites(t, s, "delete Service a")
}

func TestPurgeRefuses(t *testing.T) {
	for reason, tc := range map[string]struct {
		args, want string
		code       int
		refuse     func(clustertest.Request) *apierrors.StatusError
	}{
		"with nobody to ask":     {args: "bucket backups", code: 3, want: "The backups of the Database orders are in it"},
		"a resource that exists": {args: "app shop -y", code: 1, want: "still exists"},
		"a wrong name":           {args: "database order -y", code: 1, want: `did you mean "Database orders"?`},
		"a wrong kind":           {args: "databse orders -y", code: 1, want: `did you mean "Database"?`},
		"one right too few":      {args: "database orders -y", code: 1, refuse: forbid("delete", "secrets"), want: "nothing was purged: pat may not delete secrets"},
		"what it cannot see":     {args: "database orders -y", code: 1, refuse: forbid("list", "secrets"), want: "nothing was purged: pat may not list secrets"},
		"a resource that may be": {args: "bucket backups -y", code: 1, refuse: forbid("list", "buckets"), want: "may not list buckets"},
	} {
		t.Run(reason, func(t *testing.T) {
			s := afterDeletions(t)
			s.Refuse = tc.refuse
			if got := against(t, s, "", strings.Fields("purge "+tc.args)...); got.code != tc.code || !strings.Contains(got.out+got.err, tc.want) {
				t.Errorf("got %+v, want exit code %d and %q", got, tc.code, tc.want)
			}
			expectWrites(t, s)
		})
	}
}

// typing is a terminal at which something happens before the answer comes.
type typing struct {
	meanwhile func()
	answer    string
}

func (r typing) Read(p []byte) (int, error) {
	r.meanwhile()
	return copy(p, r.answer), io.EOF
}

func TestPurgeAsksOnATerminal(t *testing.T) {
	for reason, tc := range map[string]struct {
		answer, meanwhile string
		code              int
	}{
		"the name":             {answer: "backups\n"},
		"anything else":        {answer: "y\n", code: 3},
		"no answer":            {code: 3},
		"an undelete meantime": {answer: "backups\n", meanwhile: resourceText("Bucket", "backups"), code: 1},
	} {
		t.Run(reason, func(t *testing.T) {
			s := afterDeletions(t)
			var said bytes.Buffer
			c := &console{in: typing{func() { s.Put(tc.meanwhile) }, tc.answer}, out: io.Discard, err: &said, inTerminal: true}
			code := run(t.Context(), []string{"purge", "bucket", "backups", "--kubeconfig", s.Kubeconfig()}, c)
			if code != tc.code || (len(s.Writes()) > 0) != (code == 0) || !strings.Contains(said.String(), "a volume of 5Gi") {
				t.Errorf("got exit code %d and %v:\n%s", code, s.Writes(), &said)
			}
		})
	}
}

func TestNamesComplete(t *testing.T) {
	flag := " --kubeconfig " + afterDeletions(t).Kubeconfig() + " "
	for line, want := range map[string]string{
		"status" + flag + "s": "shop\n", "status" + flag + "app/": "app/shop\n", "status" + flag + "-n other s": "",
		"purge" + flag + "d": "database\n", "purge" + flag + "B": "Bucket\n", "purge" + flag + "database ": "orders\n",
	} {
		t.Setenv("COMP_LINE", "allotment "+line)
		if got := succeed(t, ""); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

// afterAClass has what a Database orders of a class has left. The class's XRD is not in Allotment's category.
func afterAClass(t *testing.T) *clustertest.Server {
	t.Helper()
	const ours, its = "allotment.dev/group: allotment.dev", "allotment.dev/group: classes.test"
	s := clustertest.New(t, left("v1", "ConfigMap", "orders.database-class", "Database", "orders", ours, "data: {apiVersion: classes.test/v1, kind: Hosted}")+
		left("classes.test/v1", "Hosted", "orders", "Database", "orders", ours+", allotment.dev/class: cloud",
			"spec: {crossplane: {resourceRefs: [{apiVersion: classes.test/v1, kind: Machine, name: server}]}}")+
		left("v1", "Secret", "orders.hosted-credentials", "Hosted", "orders", its, "")+
		left("classes.test/v1", "Machine", "server", "Hosted", "orders", its+", crossplane.io/external-name: prod-shop-orders",
			"spec: {forProvider: {}, managementPolicies: [Observe, Create, Update]}")+
		left("classes.test/v1", "Machine", "key", "Hosted", "orders", its, "spec: {forProvider: {}}"))
	s.Kinds["classes.test/v1"] = []string{"Hosted", "Machine"}
	controlBy(s, &metav1.OwnerReference{APIVersion: "classes.test/v1", Kind: "Hosted", Name: "orders", UID: "orders", Controller: new(true)})
	s.Edit("Machine", "key", func(o *unstructured.Unstructured) {
		unstructured.RemoveNestedField(o.Object, "metadata", "labels", v1alpha1.LabelRetain)
	})
	return s
}

// controlBy sets the owner of the class resource's children, or removes it for nil.
func controlBy(s *clustertest.Server, owner *metav1.OwnerReference) {
	for name, kind := range map[string]string{"orders.hosted-credentials": "Secret", "server": "Machine", "key": "Machine"} {
		s.Edit(kind, name, func(o *unstructured.Unstructured) {
			if o.SetOwnerReferences(nil); owner != nil {
				o.SetOwnerReferences([]metav1.OwnerReference{*owner})
			}
		})
	}
}

func TestStatusShowsWhatAClassRetains(t *testing.T) {
	s := afterAClass(t)
	got := against(t, s, "", "status")
	for _, want := range []string{"Database orders is deleted, and has left these, which still run:", "the class cloud", "prod-shop-orders in the cloud"} {
		if !strings.Contains(got.out, want) || strings.Contains(got.out, "Hosted orders is deleted") {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
	s.Edit("Hosted", "orders", func(o *unstructured.Unstructured) {
		o.SetOwnerReferences([]metav1.OwnerReference{{APIVersion: v1alpha1.APIVersion, Kind: "Database", Name: "orders", Controller: new(true)}})
	})
	s.Put(resourceText("Database", "orders"))
	if got := against(t, s, "", "status"); strings.Contains(got.out, "Machine") {
		t.Errorf("got %+v, want nothing of a class resource that is in use", got)
	}
}

func TestPurgeRemovesAClassResourceAndWhatItRetains(t *testing.T) {
	s := afterAClass(t)
	// Admission protects the Machine in the dry run, and until the garbage collector has acted.
	refusals := 2
	s.Refuse = func(r clustertest.Request) *apierrors.StatusError {
		if r.Verb != "delete" || r.Name != "server" || refusals == 0 {
			return nil
		}
		refusals--
		return apierrors.NewForbidden(r.Resource, r.Name, errors.New("ValidatingAdmissionPolicy 'allotment-classes' denied request"))
	}
	got := against(t, s, "", "purge", "database", "orders", "--yes", "--no-wait")
	for _, want := range []string{"The Machine prod-shop-orders stays in the cloud.", "The Machine key is deleted in the cloud too.", "deletionPolicy: Delete"} {
		if got.code != 0 || !strings.Contains(got.out, want) {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
	expectWrites(t, s, "delete Hosted orders", "delete Machine server", "delete Secret orders.hosted-credentials", "delete ConfigMap orders.database-class")
}

func TestPurgeOfAClassGoesOnWhereItWasCutShort(t *testing.T) {
	s := afterAClass(t)
	s.Remove("Hosted", "orders")
	controlBy(s, nil)
	if got := against(t, s, "", "purge", "database", "orders", "--yes", "--no-wait"); got.code != 0 {
		t.Errorf("got %+v", got)
	}
	expectWrites(t, s, "delete Machine key", "delete Machine server", "delete Secret orders.hosted-credentials", "delete ConfigMap orders.database-class")
}

func TestPurgeOfAClassNeedsEveryRight(t *testing.T) {
	for _, right := range []string{"list hosteds", "list machines", "delete hosteds", "delete machines"} {
		s := afterAClass(t)
		s.Refuse = forbid(strings.Fields(right)[0], strings.Fields(right)[1])
		if got := against(t, s, "", "purge", "database", "orders", "--yes"); got.code != 1 || !strings.Contains(got.err, "may not "+right) {
			t.Errorf("without %s: got %+v", right, got)
		}
		expectWrites(t, s)
	}
}

func TestPurgeKnowsOfBackupsOfFiles(t *testing.T) {
	s := clustertest.New(t, left("v1", "Secret", "wiki.app-backup", "App", "wiki", "allotment.dev/storage-uid: backups-bucket", "")+
		left("v1", "PersistentVolumeClaim", "backups-bucket", "Bucket", "backups", "", ""))
	for args, want := range map[string]string{"bucket backups": "The backups of the App wiki are in it", "app wiki": "Its backups stay in their bucket"} {
		if got := against(t, s, "", strings.Fields("purge "+args)...); !strings.Contains(got.out+got.err, want) {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
}
