package database

import (
	"cmp"
	"strings"

	cnpg "github.com/cloudnative-pg/cloudnative-pg/api/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/workload"
	input "allotment.dev/allotment/input/v1alpha1"
	"allotment.dev/allotment/internal/archive"
)

// poolerSize is the same under every plan: PgBouncer has one thread, and needs a few kilobytes a client.
var poolerSize = input.Plan{CPU: resource.MustParse("20m"), Memory: resource.MustParse("128Mi")}

// poolerChildren returns the Pooler, if the spec asks for one.
func (d *database) poolerChildren() []kind.Child {
	if d.spec.Pooler == nil {
		return nil
	}
	instances := max(d.spec.Pooler.Instances, 1)
	if d.spec.Suspended {
		instances = 0
	}
	child := kind.Child{
		Key: keyPooler, Object: d.pooler(instances),
		Held: kind.Hold{Except: []kind.Change{kind.Set(kind.Scale, instances, "spec", "instances")}},
	}
	if !d.req.Child(keyPooler).Exists() {
		child.Claims = d.poolerClaims()
		child.Pending = kind.Problemf(v1alpha1.ReasonProvisioning, "Waiting for the pooler to start.")
	} else {
		child.Pending = d.poolerRollout(instances)
	}
	return []kind.Child{child}
}

// poolerRollout looks at the Deployment, since a Pooler's status counts pods whether they are ready or not.
func (d *database) poolerRollout(instances int32) *kind.Problem {
	deployment := d.req.Get(d.poolerDeployment())
	if !deployment.Exists() && instances == 0 {
		return nil
	}
	if deployment.Exists() && deployment.Int("spec", "replicas") != int64(instances) {
		return kind.Problemf(v1alpha1.ReasonRollingOut, "Waiting for the pooler to be scaled.")
	}
	return workload.Rollout(d.req, deployment, workload.Advice{})
}

func (d *database) poolerDeployment() kind.Ref {
	return kind.Ref{APIVersion: "apps/v1", Kind: "Deployment", Name: d.names.pooler()}
}

func (d *database) pooler(instances int32) *cnpg.Pooler {
	pods := map[string]string{labelCluster: d.names.cluster(), labelPodRole: "pooler"}
	size := archive.LimitCPU(d.plan, poolerSize.Resources())
	return &cnpg.Pooler{
		TypeMeta:   cnpgType(cnpg.PoolerKind),
		ObjectMeta: metav1.ObjectMeta{Name: d.names.pooler()},
		Spec: cnpg.PoolerSpec{
			Cluster:   cnpg.LocalObjectReference{Name: d.names.cluster()},
			Type:      cnpg.PoolerTypeRW,
			Instances: &instances,
			PgBouncer: &cnpg.PgBouncerSpec{
				Image:      d.req.Settings.Images.PgBouncer,
				PoolMode:   cnpg.PgBouncerPoolMode(strings.ToLower(string(cmp.Or(d.spec.Pooler.Mode, v1alpha1.PoolTransaction)))),
				Parameters: map[string]string{"max_client_conn": "1000", "default_pool_size": "20", "max_prepared_statements": "200"},
			},
			Template: &cnpg.PodTemplateSpec{
				ObjectMeta: cnpg.Metadata{Labels: d.req.Selector()},
				Spec: corev1.PodSpec{
					Containers:                []corev1.Container{{Name: "pgbouncer", Resources: size}},
					InitContainers:            []corev1.Container{{Name: "bootstrap-controller", Resources: size}},
					NodeSelector:              d.plan.Placement.NodeSelector,
					Tolerations:               d.plan.Placement.Tolerations,
					TopologySpreadConstraints: []corev1.TopologySpreadConstraint{spread(corev1.LabelHostname, pods)},
				},
			},
		},
	}
}
