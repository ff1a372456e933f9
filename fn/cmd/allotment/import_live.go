package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"allotment.dev/allotment/fn/importer"
	"allotment.dev/allotment/fn/manifest"
	"allotment.dev/allotment/internal/cluster"
)

// liveKinds gives the kind for each of kubectl's words for one that can be imported.
var liveKinds = map[string]string{
	"deployment": "Deployment", "deployments": "Deployment", "deploy": "Deployment", "deployment.apps": "Deployment", "deployments.apps": "Deployment",
	"cluster": "Cluster", "clusters": "Cluster", "cluster.postgresql.cnpg.io": "Cluster", "clusters.postgresql.cnpg.io": "Cluster",
}

// liveNames returns the objects of a cluster that the arguments name, each as Kind/name, or nil if they name files. As in kubectl, they
// are KIND/NAME... or KIND NAME.... A path that exists is always a path.
func liveNames(args []string) ([]string, error) {
	exists := func(path string) bool {
		_, err := os.Lstat(path)
		return err == nil
	}
	var names []string
	if kind := liveKinds[strings.ToLower(args[0])]; kind != "" && !exists(args[0]) {
		if len(args) == 1 {
			return nil, fmt.Errorf("name the %s to import, as in %s/web", kind, args[0])
		}
		for _, name := range args[1:] {
			names = append(names, kind+"/"+name)
		}
		return names, nil
	}
	for _, arg := range args {
		word, name, _ := strings.Cut(arg, "/")
		isFile := exists(arg) || strings.Contains(name, "/") || slices.ContainsFunc([]string{".yaml", ".yml", ".json"}, func(end string) bool { return strings.HasSuffix(name, end) })
		if kind := liveKinds[strings.ToLower(word)]; kind != "" && !isFile {
			names = append(names, kind+"/"+name)
		}
	}
	if len(names) > 0 && len(names) < len(args) {
		return nil, fmt.Errorf("give either files, or objects of the cluster such as deployment/web and cluster/pg, and not %s", strings.Join(args, " "))
	}
	return names, nil
}

// fetchLive reads the named objects and what stands around them in the client's namespace.
func fetchLive(ctx context.Context, client *cluster.Client, names []string) (importer.Objects, error) {
	objects := importer.Objects{Namespace: client.Namespace, Only: names}
	served, err := client.Kinds(ctx)
	if err != nil {
		return objects, err
	}
	var kinds []cluster.Kind
	for _, gvk := range importer.Surroundings() {
		if kind, ok := served.ForVersion(gvk); ok {
			kinds = append(kinds, kind)
		}
	}
	listings, err := client.ListEach(ctx, kinds, "")
	if err != nil {
		return objects, err
	}
	found := map[string][]string{}
	for _, listing := range listings {
		kind := listing.Kind.Name
		if listing.Forbidden != nil {
			if slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, kind+"/") }) {
				return objects, listing.Forbidden
			}
			objects.Unread = append(objects.Unread, kind)
		}
		for _, o := range listing.Objects {
			found[kind] = append(found[kind], o.GetName())
			objects.Documents = append(objects.Documents, manifest.Document{Object: o, File: strings.ToLower(kind) + "/" + o.GetName()})
		}
	}
	for _, wanted := range names {
		if kind, name, _ := strings.Cut(wanted, "/"); !slices.Contains(found[kind], name) {
			return objects, fmt.Errorf("there is no %s %q in the namespace %s: %s", kind, name, client.Namespace,
				cluster.Nearest(name, found[kind], "choose another namespace with -n"))
		}
	}
	return objects, nil
}
