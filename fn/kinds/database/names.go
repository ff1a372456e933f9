package database

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"allotment.dev/allotment/fn/kind"
	"allotment.dev/allotment/internal/archive"
)

// The keys of the children.
const (
	keyCluster    = "cluster"
	keyPooler     = "pooler"
	keyExtensions = "extensions"
	keySchedule   = "schedule"
	keyImport     = "import"

	prefixDatabase   = "database-"
	prefixPassword   = "password-"
	prefixBaseBackup = "base-backup-"
)

const (
	cnpgAPI   = "postgresql.cnpg.io/v1"
	barmanAPI = "barmancloud.cnpg.io/v1"

	barmanPlugin = "barman-cloud.cloudnative-pg.io"

	port = 5432

	defaultPlan = "small"
)

// Labels that CloudNativePG writes or reads.
const (
	labelCluster = "cnpg.io/cluster"
	labelPodRole = "cnpg.io/podRole"
	labelJobRole = "cnpg.io/jobRole"
	labelReload  = "cnpg.io/reload"

	labelClaimRole = "cnpg.io/pvcRole"
	claimOfData    = "PG_DATA"
)

// names gives the name of every object of a Database.
type names struct {
	name string
	// adopted is the name of the Cluster that the spec adopts, or "".
	adopted string
}

func namesOf(req *kind.Request) names {
	return names{req.Name, req.XR.Text("spec", "adopt", "cluster")}
}

// base is or starts the names of the Database's own children. Those that the operator makes start with the Cluster's.
func (n names) base() string { return n.name + "-db" }

func (n names) cluster() string       { return cmp.Or(n.adopted, n.base()) }
func (n names) primary() string       { return n.cluster() + "-rw" }
func (n names) standbys() string      { return n.cluster() + "-ro" }
func (n names) pooler() string        { return n.base() + "-pooler" }
func (n names) authority() string     { return n.cluster() + "-ca" }
func (n names) instance(i int) string { return n.cluster() + "-" + strconv.Itoa(i) }

// store names both an ObjectStore and the Secret of its keys.
func (n names) store(p purpose) string { return n.name + ".database-" + string(p) }

func (n names) importJob() string { return n.base() + "-import" }

func (n names) baseBackup(id string) string { return n.base() + "-" + id }

// database names the operator's object for one of spec.databases.
func (n names) database(name string) string {
	return n.name + "." + strings.ReplaceAll(name, "_", "-") + "-db"
}

func (n names) password(user string) string {
	return n.name + "." + strings.ReplaceAll(user, "_", "-") + ".database-password"
}

// pods returns the label that the operator gives to the Cluster's servers, jobs, poolers and volumes.
func (n names) pods() map[string]string { return map[string]string{labelCluster: n.cluster()} }

// archiveName is a folder at the top of a bucket. The time tells one life of a Database from the next, since a Cluster refuses
// to archive into a folder that another has used.
type archiveName struct {
	namespace, database string
	started             time.Time
	major               int32
	home                home
}

func (a archiveName) String() string {
	return fmt.Sprintf("%s.%s.%s.pg%d%s", a.namespace, a.database, a.started.UTC().Format(archive.TimeFormat), a.major, a.home.suffix())
}

func parseArchive(name string) (archiveName, bool) {
	parts := strings.Split(name, ".")
	if len(parts) != 4 && len(parts) != 6 {
		return archiveName{}, false
	}
	started, timeErr := time.Parse(archive.TimeFormat, parts[2])
	major, majorErr := strconv.ParseInt(strings.TrimPrefix(parts[3], "pg"), 10, 32)
	a, ok := archiveName{parts[0], parts[1], started, int32(major), defaultHome}, timeErr == nil && majorErr == nil
	if len(parts) == 6 {
		database, databaseOK := unescapeName(parts[4])
		owner, ownerOK := unescapeName(parts[5])
		a.home = home{database, owner}
		ok = ok && databaseOK && ownerOK && owner != "postgres" && a.home != defaultHome
	}
	return a, ok
}

// digest returns a short name for values that hold no secret.
func digest(values ...any) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(values) // API types and strings always encode.
	return hex.EncodeToString(hash.Sum(nil)[:5])
}

func cnpgType(kindName string) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: cnpgAPI, Kind: kindName}
}

func cnpgRef(kindName, name string) kind.Ref {
	return kind.Ref{APIVersion: cnpgAPI, Kind: kindName, Name: name}
}
