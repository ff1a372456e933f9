package database

import (
	"cmp"
	"strconv"

	"allotment.dev/allotment/fn/object"
	"allotment.dev/allotment/internal/archive"
)

// annotationMoves and archive.AnnotationStorage are where an ObjectStore keeps the rest of its destination.
const annotationMoves = "allotment.dev/moves"

// destination is where a Database's backups go.
type destination struct {
	endpoint, path string
	// storage tells a Bucket from an empty one that was made in its place. It is "" while that is not known.
	storage string
	// moves counts how often the backups have gone to another bucket, or to such an empty one.
	moves int
}

func destinationOf(store object.Object) destination {
	configuration := store.At("spec", "configuration")
	moves, _ := strconv.Atoi(store.Annotation(annotationMoves))
	return destination{configuration.Text("endpointURL"), configuration.Text("destinationPath"), store.Annotation(archive.AnnotationStorage), moves}
}

// follow returns the destination that comes after this one, given the bucket as it now is.
func (d destination) follow(l archive.Location, bucket object.Object) destination {
	next := destination{endpoint: l[archive.KeyEndpoint], path: pathOf(l), storage: archive.StorageOf(bucket), moves: d.moves}
	switch {
	case d.path == "":
	case !next.sameAddress(d), next.storage != "" && d.storage != "" && next.storage != d.storage:
		next.moves++
	default:
		next.storage = cmp.Or(next.storage, d.storage)
	}
	return next
}

func (d destination) sameAddress(other destination) bool {
	return d.endpoint == other.endpoint && d.path == other.path
}

func (d destination) annotations() map[string]string {
	annotations := map[string]string{annotationMoves: strconv.Itoa(d.moves)}
	if d.storage != "" {
		annotations[archive.AnnotationStorage] = d.storage
	}
	return annotations
}

// id tells an archive at the destination from the others that this Database has written to. It starts the cause of a base
// backup, and so a Backup's name, which a preview has to know: no time or UID goes into it.
func (d destination) id(folder string) string {
	name, _ := parseArchive(folder)
	return digest(name.major, d.endpoint, d.path, d.moves)[:6]
}
