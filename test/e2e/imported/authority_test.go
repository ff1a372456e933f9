//go:build e2e

package imported_test

import (
	"net/http"
	"strings"
	"testing"

	"k8s.io/client-go/util/cert"

	"allotment.dev/allotment/test/e2e/harness"
)

// tlsStore is an object store under an authority of its own. It has the keys that BindClaim hands out.
const tlsStore = `
apiVersion: v1
kind: Secret
metadata: {name: store}
stringData: {tls.crt: %q, tls.key: %q}
---
apiVersion: v1
kind: Pod
metadata: {name: store, labels: {app: store}}
spec:
  securityContext: {runAsUser: 1000, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
  containers:
  - name: store
    image: lab.test/versitygw:1
    command: [sh, -c, "mkdir -p /data/photos-1234 && exec versitygw --cert /tls/tls.crt --key /tls/tls.key posix /data"]
    env: [{name: ROOT_ACCESS_KEY, value: made-by-the-test}, {name: ROOT_SECRET_KEY, value: also-made-by-the-test}]
    securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
    readinessProbe: {tcpSocket: {port: 7070}, periodSeconds: 2}
    volumeMounts: [{name: tls, mountPath: /tls}, {name: data, mountPath: /data}]
  volumes: [{name: tls, secret: {secretName: store}}, {name: data, emptyDir: {}}]`

const storeClients = `
{apiVersion: allotment.dev/v1alpha1, kind: Database, metadata: {name: orders}, spec: {storage: 1Gi, backup: {bucket: photos}}}
---
apiVersion: allotment.dev/v1alpha1
kind: App
metadata: {name: go}
spec:
  image: lab.test/testapp:1
  uses: [{kind: Bucket, name: photos}]
---
apiVersion: allotment.dev/v1alpha1
kind: App
metadata: {name: node}
spec:
  image: registry.example.com/node-client:1
  uses: [{kind: Bucket, name: photos}]`

func TestClaimUnderAPrivateAuthority(t *testing.T) {
	t.Parallel()
	n := harness.New(t)
	n.Admin.Apply("---\n{apiVersion: v1, kind: Service, metadata: {name: store}, spec: {selector: {app: store}, ports: [{port: 443, targetPort: 7070}]}}")
	address := n.Admin.Field("service/store", ".spec.clusterIP")
	// The chain is the server's certificate and then its authority's.
	chain, key, err := cert.GenerateSelfSignedCertKey(address, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	authority := string(chain[strings.LastIndex(string(chain), "-----BEGIN"):])
	n.Admin.Applyf(tlsStore, chain, key)
	n.Settings(`buckets: {defaultClass: noobaa, classes: {noobaa: {storageClass: noobaa, endpoint: "https://` + address + `", caBundle: "` +
		strings.ReplaceAll(authority, "\n", `\n`) + `"}}}`)
	n.Apply("---\n{apiVersion: allotment.dev/v1alpha1, kind: Bucket, metadata: {name: photos}, spec: {}}")
	n.BindClaim("photos-bucket-claim", "photos-1234")
	n.Admin.WaitCondition("pod/store", "Ready", "True")
	n.WaitHealthy("bucket/photos")
	if got := n.Secret("photos-bucket")["ca.crt"]; got != authority {
		t.Fatalf("the binding's ca.crt is %q, want the class's", got)
	}

	n.Apply("---" + storeClients)
	n.WaitHealthy("app/go", "app/node")
	n.Site("go").Put("/object/a", "a photo")
	if got := n.Site("node").Do(http.MethodGet, "/object/a", ""); got != "a photo" {
		t.Errorf("the AWS SDK for JavaScript reads %q, want what the one for Go wrote", got)
	}
	const read = "import boto3, os; print(boto3.client('s3').get_object(Bucket=os.environ['BUCKET_NAME'], Key='a')['Body'].read().decode())"
	if got := n.Admin.Exec("deployment/node", "python3", "-c", read); got != "a photo" {
		t.Errorf("boto3 reads %q, want what the AWS SDK for Go wrote", got)
	}
	_, err = n.Admin.Try("exec", "deployment/node", "--", "env", "-u", "AWS_CA_BUNDLE", "AWS_MAX_ATTEMPTS=1", "python3", "-c", read)
	if err == nil || !strings.Contains(err.Error(), "CERTIFICATE_VERIFY_FAILED") {
		t.Errorf("without the authority, boto3 gives %v, want it to refuse the certificate", err)
	}

	n.WaitCondition("database/orders", "BackedUp", "True")
	if got := n.Admin.Exec("pod/store", "find", "/data/photos-1234", "-name", "backup.info"); got == "" {
		t.Error("the store has no base backup")
	}
}
