// Package state is the format of what a release leaves in a cluster, as test/compat/testdata keeps it.
package state

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"os"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"allotment.dev/allotment/fn/api/v1alpha1"
)

// Objects is a list of Kubernetes objects.
type Objects = []*unstructured.Unstructured

// A Release is what one commit made of its examples.
type Release struct {
	// Time is when the last object was written.
	Time time.Time `json:"time"`
	// Compositions are those of the release's package.
	Compositions Objects            `json:"compositions"`
	Examples     map[string]Example `json:"examples"`
}

// An Example is one set of manifests, in a cluster of its own. Each list has the XRDs and Compositions first.
type Example struct {
	// Manifests are what the user applied.
	Manifests Objects `json:"manifests"`
	// Running is the cluster once all is healthy.
	Running Objects `json:"running"`
	// Retained is the cluster after the user has then deleted every resource.
	Retained Objects `json:"retained"`
	// Holds are by the reason that a held resource gives.
	Holds map[v1alpha1.Reason]Hold `json:"holds"`
}

// A Hold is what a faulty edit made of a running example.
type Hold struct {
	// Faulty are the manifests that start the hold, and Sound are those that end it.
	Faulty Objects `json:"faulty"`
	Sound  Objects `json:"sound"`
	// Changed are the objects that differ from the running example's while the hold is in force.
	Changed Objects `json:"changed"`
}

// Write stores a release as compressed JSON.
func Write(path string, r Release) error {
	var data bytes.Buffer
	compressed := gzip.NewWriter(&data)
	if err := json.NewEncoder(compressed).Encode(r); err != nil {
		return err
	}
	if err := compressed.Close(); err != nil {
		return err
	}
	return os.WriteFile(path, data.Bytes(), 0o644)
}

// Read returns what Write stored.
func Read(path string) (Release, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Release{}, err
	}
	text, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return Release{}, err
	}
	var r Release
	err = json.NewDecoder(text).Decode(&r)
	return r, err
}
