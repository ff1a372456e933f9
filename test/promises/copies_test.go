package promises_test

import (
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func TestTheBindingsOfACopyLeadToTheCopy(t *testing.T) {
	for name, settings := range map[string]string{"free": "", "held": "policies: {never: {expression: 'false'}}", "with a typo": "domian: x"} {
		t.Run(name, func(t *testing.T) {
			overKinds(t, func(t *testing.T, w world) {
				t.Helper()
				w.create()
				w.Advance(time.Hour)
				w.settings(settings)
				w.CopyNamespace("copy", func(*unstructured.Unstructured) bool { return true })
				w.Settle()
				for name, o := range w.objects("copy") {
					if o.GetKind() != "Secret" {
						continue
					}
					for key, value := range w.Secret("copy/" + o.GetName()) {
						if strings.Contains(value, ".team.svc.") {
							t.Errorf("%s of %s leads to the original", key, name)
						}
					}
				}
			})
		})
	}
}
