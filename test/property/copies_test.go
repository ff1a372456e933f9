package property_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/preview/previewtest"
	"allotment.dev/allotment/fn/untyped"
)

// drill comes before the original's name in the alphabet, which would win it a tie.
const drill = "drill"

func TestACopyLeavesItsOriginalsPlaces(t *testing.T) {
	forSeeds(t, 5000, func(t *testing.T, s *scenario) {
		t.Helper()
		s.Settle()
		before, places := s.snapshot(), s.places(previewtest.Namespace)
		s.Advance(time.Hour)
		if s.random.IntN(2) == 0 {
			s.breakSettings()
		}
		listsChildren := s.random.IntN(2) == 0
		t.Logf("copy, with the resources' lists of children: %t", listsChildren)
		s.CopyNamespace(drill, func(o *unstructured.Unstructured) bool {
			if !listsChildren {
				unstructured.RemoveNestedField(o.Object, "spec", "crossplane")
			}
			return true
		})
		s.stir()
		s.Settle()
		// Without a list of its children, a copy finds them by their names, which takes valid settings.
		if listsChildren {
			s.checkApart(places)
		}
		s.mend()
		s.Settle()
		s.checkApart(places)
		s.checkKept(before, func(childState) bool { return true })
		s.checkRest()
	})
}

// places lists the hosts that a namespace's routes answer on, the archives that it writes to, and the servers that its bindings name.
func (s *scenario) places(namespace string) (places []string) {
	for _, ref := range s.World.World.Refs() {
		if ref.Namespace != namespace {
			continue
		}
		switch o := s.World.World.Get(ref); ref.Kind {
		case "Ingress", "HTTPRoute":
			places = append(places, "the host with the hash "+o.GetLabels()[v1alpha1.LabelHost])
		case "Cluster":
			for _, plugin := range untyped.List(untyped.At(o.Object, "spec", "plugins")) {
				places = append(places, fmt.Sprint("the archive ", untyped.At(plugin, "parameters", "serverName")))
			}
		case "Secret":
			if host := s.Secret(namespace + "/" + ref.Name)["host"]; strings.Contains(host, ".svc.") {
				places = append(places, "the server "+host)
			}
		}
	}
	slices.Sort(places)
	return places
}

// checkApart fails unless the original has the places that it had, and the copy has none of them.
func (s *scenario) checkApart(original []string) {
	s.t.Helper()
	if now := s.places(previewtest.Namespace); !slices.Equal(now, original) {
		s.t.Fatalf("the original had %q and has %q", original, now)
	}
	for _, place := range s.places(drill) {
		if slices.Contains(original, place) {
			s.t.Fatalf("the copy shares %s", place)
		}
	}
}
