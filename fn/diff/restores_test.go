package diff_test

import (
	"slices"
	"strings"
	"testing"

	"allotment.dev/allotment/fn/diff"
)

const vaultBinding = `
apiVersion: v1
kind: Secret
metadata: {name: vault-bucket}
stringData: {bucket: vault, access-key-id: id, secret-access-key: secret, key: 0123456789abcdef0123456789abcdef}
`

const wiki = `---
apiVersion: allotment.dev/v1alpha1
kind: App
metadata: {name: wiki}
spec:
  image: wiki:1
  env: [{name: KEY, generate: true}]
  disk: {mountPath: /data, backup: {bucket: vault, keySecret: vault-bucket}}
`

func TestOnlyANewRequestToRestoreLosesData(t *testing.T) {
	restored := edit(t, wiki, "mountPath: /data,", "mountPath: /data, restore: {request: one},")
	for name, tc := range map[string]struct {
		old, files string
		loses      bool
	}{
		"no change":                 {wiki, wiki, false},
		"a backup now":              {wiki, edit(t, wiki, "backup: {", "backup: {request: now, recover: true, "), false},
		"a first request":           {wiki, restored, true},
		"another request":           {restored, edit(t, restored, "one", "two"), true},
		"a request that is done":    {restored, edit(t, restored, "wiki:1", "wiki:2"), false},
		"a request that is removed": {restored, wiki, false},
	} {
		for source, r := range map[string]*diff.Report{
			"files":                     fromFiles(t, vaultBinding+tc.old, vaultBinding+tc.files),
			"a cluster":                 fromCluster(t, newCluster(t, vaultBinding+tc.old), tc.files, false),
			"a cluster, but no Secrets": fromCluster(t, newCluster(t, vaultBinding+tc.old, "Secret"), tc.files, false),
		} {
			loses := slices.ContainsFunc(effectsOf(r), func(effect string) bool { return strings.HasPrefix(effect, string(diff.DataLoss)) })
			if loses != tc.loses || tc.old == tc.files && len(r.Changes) > 0 {
				t.Errorf("%s, from %s:\n%s", name, source, r.Text(false))
			}
		}
	}
}
