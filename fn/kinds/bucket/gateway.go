package bucket

import (
	"cmp"
	"net"
	"net/url"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/fn/kinds/standalone"
	input "allotment.dev/allotment/input/v1alpha1"
)

const (
	gatewayPort = 7070
	gatewayUser = 1000 // The upstream image has no user of its own.

	// Each folder under the root is a bucket, so the bucket exists before the port opens. The root is not the volume's own, which
	// may have a lost+found.
	gatewayFolder = "buckets"
	gatewayRoot   = standalone.DataPath + "/" + gatewayFolder
	gatewayStart  = `mkdir -p "` + gatewayRoot + `/$BUCKET_NAME" && exec versitygw posix ` + gatewayRoot
)

// buildGateway builds a Bucket of the built-in class.
//
// AWS SDKs ask for <bucket>.<the endpoint's host>, so the pod is given that very name. An IP address as the endpoint would make
// them use a path, but would change on an undelete, and could then be given to another tenant while clients still send to it.
func buildGateway(req *kind.Request, spec v1alpha1.BucketSpec) (*kind.Result, error) {
	plan, err := req.Plan(cmp.Or(spec.Plan, standalone.DefaultPlan))
	if err != nil {
		return nil, err
	}
	name := gatewayName(req)
	reach := access{
		provider:    "versitygw",
		bucket:      s3Name(req.Name),
		endpoint:    &url.URL{Scheme: "http", Host: net.JoinHostPort(req.ServiceHost(name), strconv.Itoa(gatewayPort))},
		accessKeyID: req.Credential(keyAccessKeyID, kind.InBinding(keyAccessKeyID)),
		secretKey:   req.Credential(keySecretKey, kind.InBinding(keySecretKey)),
	}
	backups := prepareBackups(req, spec, plan)
	server := standalone.Server{
		Name: name, Port: gatewayPort, User: gatewayUser, Plan: plan, Hostname: reach.bucket, Wait: backups.Wait(),
		Container: versitygw(req, reach, plan, spec.Public),
		Volume:    standalone.Claim(req, name, spec.Storage),
	}
	var outside public
	if spec.Public {
		outside = claimPublic(req)
		reach.publicEndpoint = outside.endpoint()
		if err := outside.open(&server, spec); err != nil {
			return nil, err
		}
	}

	result := server.Result(req, reach.binding())
	status := &v1alpha1.BucketStatus{Storage: server.Capacity(req), Endpoint: reach.endpoint.String(), Bucket: reach.bucket}
	status.Class = existingClass(req)
	status.Backup, status.RestoredFrom = backups.Finish(result)
	result.Status = status
	if spec.Public {
		outside.addRoutes(result)
		status.PublicEndpoint = outside.routedEndpoint()
	}
	return result, nil
}

func versitygw(req *kind.Request, reach access, plan input.Plan, isPublic bool) corev1.Container {
	virtualDomain := reach.endpoint.Hostname()
	if isPublic {
		// The gateway takes one virtual domain, but looks for it anywhere in a request's host.
		virtualDomain = hostStem(req)
	}
	return corev1.Container{
		Name:    "s3",
		Image:   req.Settings.Images.S3,
		Command: []string{"sh", "-c", gatewayStart},
		Env: []corev1.EnvVar{
			standalone.CredentialVar(req, "ROOT_ACCESS_KEY_ID", keyAccessKeyID),
			standalone.CredentialVar(req, "ROOT_SECRET_ACCESS_KEY", keySecretKey),
			{Name: "BUCKET_NAME", Value: reach.bucket},
			{Name: "VGW_VIRTUAL_DOMAIN", Value: virtualDomain},
			// The request log would show presigned URLs.
			{Name: "VGW_QUIET", Value: "true"},
			// Go does not see the container's limit, and would let garbage grow past it.
			{Name: "GOMEMLIMIT", Value: strconv.FormatInt(plan.Memory.Value()/4*3, 10)},
		},
	}
}
