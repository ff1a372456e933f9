package database

import (
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/netpol"
)

// statusPort is where the operator asks each server how it is doing.
const statusPort = 8000

// networkPolicy covers the servers, the pooler and the operator's jobs. They reach each other as pods of one namespace.
func (d *database) networkPolicy() []kind.Child {
	if !d.req.Settings.NetworkPolicy {
		return nil
	}
	child := netpol.Child(d.names.base(), d.names.pods(), netpol.Peer{
		Namespace: d.req.Settings.Postgres.OperatorNamespace,
		Pods:      map[string]string{"app.kubernetes.io/name": "cloudnative-pg"},
		Ports:     []int32{port, statusPort},
	})
	child.Holds = kind.HoldsSupport
	return []kind.Child{child}
}
