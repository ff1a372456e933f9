# What a Crossplane package cannot carry. See docs/roles.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
- pairs: {app.kubernetes.io/part-of: allotment}
resources:
- runtime.yaml
# What Crossplane may do for each kind.
- rbac/engine.yaml
- rbac/app.yaml
- rbac/bucket.yaml
- rbac/cache.yaml
- rbac/database.yaml
- rbac/dnsrecord.yaml
- rbac/queue.yaml
- rbac/task.yaml
# What people and agents may do.
- roles/agent.yaml
- roles/tenant.yaml
- roles/reader.yaml
- roles/edit.yaml
- roles/view.yaml
- admission/archive.yaml
- admission/last-archive.yaml
- admission/retain.yaml
- admission/machinery.yaml
- admission/keep-data.yaml
- admission/confine.yaml
- admission/orphans.yaml
- admission/attach.yaml
- admission/configmaps.yaml
- admission/classes.yaml
- admission/backup.yaml
- admission/backup-store.yaml
- admission/backup-files.yaml
