package database

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cloudnative-pg/machinery/pkg/image/reference"
	pgversion "github.com/cloudnative-pg/machinery/pkg/postgres/version"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
)

// version is the PostgreSQL that the Cluster should run now.
type version struct {
	findings

	major int32
	image string
}

func (d *database) version(r restore, b *backups) version {
	running := version{major: d.cluster.major(), image: d.cluster.image()}
	want := cmp.Or(d.spec.Version, running.major, r.major, d.req.Settings.Postgres.DefaultVersion)
	if r.active && r.major != 0 {
		want = r.major // A backup can only be read by its own version.
		if !d.cluster.Exists() && !d.offers(want) {
			running.refusal = kind.Problemf(v1alpha1.ReasonRestoreFailed,
				"The backups are of PostgreSQL %d, which alone can read them, and there is no image for it here. Ask the platform team to set "+
					"images.postgres.%[1]d. The restore starts then.", want)
			return running
		}
	}

	if data := d.cluster.dataVersion(); want < data {
		running.refusal = kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, "spec.version",
			"the existing data is of PostgreSQL %d, and cannot go back to %d. Ask for %[1]d or later, or remove the field.", data, want)
		return running
	}
	// An adopted Cluster keeps its own image until an upgrade, and gets it back if that is called off.
	switch c := d.cluster; {
	case !c.kept():
	case d.spec.Version == 0 || want == running.major || c.offered():
		return running
	case running.image == "":
		running.refusal = kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, "spec.version",
			"the Cluster %s takes its image from a catalog. Remove the field, and have the version changed in its spec.imageCatalogRef.", c.Name())
		return running
	case want == c.dataVersion():
		return version{major: want, image: c.Text("status", "pgDataImageInfo", "image")}
	}
	image, problem := d.imageFor(want)
	if image == "" {
		running.refusal = problem
		return running
	}
	if !d.cluster.Exists() || want <= running.major {
		return version{major: want, image: image}
	}

	switch {
	case d.spec.Suspended:
		return running
	case d.spec.Backup != nil && !d.awaitsImport() && !b.takenBeforeUpgrade():
		running.problem = kind.Problemf(v1alpha1.ReasonWaitingForBackup,
			"The upgrade to PostgreSQL %d starts once a fresh backup is complete. Until then %d keeps serving. If this lasts, see BackedUp.",
			want, running.major)
		return running
	}
	return version{major: want, image: image}
}

// offers reports whether the settings have an image for a major version.
func (d *database) offers(major int32) bool {
	return d.req.Settings.Images.Postgres[strconv.Itoa(int(major))] != ""
}

// imageFor returns the settings' image of a major version, or "" for one that they have dropped and that the Cluster runs.
func (d *database) imageFor(major int32) (string, *kind.Problem) {
	images := d.req.Settings.Images.Postgres
	image := images[strconv.Itoa(int(major))]
	switch {
	case image == "" && major == majorOf(d.cluster.image()):
		return "", nil
	case image == "":
		offered := slices.DeleteFunc(slices.Sorted(maps.Keys(images)), func(key string) bool { return images[key] == "" })
		return "", kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, "spec.version", "PostgreSQL %d is not offered here. Use one of: %s.",
			major, strings.Join(offered, ", "))
	case majorOf(image) != major:
		// The operator goes by the tag, so such an image would upgrade the data with no backup and no way back.
		return "", kind.Problemf(v1alpha1.ReasonInvalidSettings,
			"The setting images.postgres.%d is %s, whose tag does not start with %[1]d. Ask the platform team to correct it.", major, image)
	}
	return image, nil
}

// majorOf returns the major version that the operator reads from an image's tag, or 0.
func majorOf(image string) int32 {
	if image == "" {
		return 0
	}
	v, err := pgversion.FromTag(reference.New(image).Tag)
	if err != nil {
		return 0
	}
	return int32(v.Major())
}
