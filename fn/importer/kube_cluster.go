package importer

import (
	"strings"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"
)

func (ki *kubeImport) addDatabase(cluster typed[cnpg.Cluster]) {
	ki.todof(nil, cluster.at, "%s is not imported. Keep it: an App reads its Secrets as the Deployment did.", cluster)
}

func (ki *kubeImport) bindingKeyFor(*resource, string, string) *bindingKey { return nil }

func (w *workload) reportClusterSecret(string, place) { _ = strings.Cut }
