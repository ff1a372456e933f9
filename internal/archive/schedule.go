package archive

import (
	"time"

	"github.com/robfig/cron/v3"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
)

// A backup may take a quarter of the time until the next one, within these bounds, before it counts as missed.
const (
	minGrace = 2 * time.Minute
	maxGrace = 6 * time.Hour
)

// Schedule says when backups are taken, in UTC.
type Schedule struct{ cron cron.Schedule }

// ParseSchedule reads a field of the spec. With a refusal it returns a daily schedule, so that building can go on.
func ParseSchedule(field, text string, now time.Time) (Schedule, *kind.Problem) {
	daily := Schedule{cron.Every(24 * time.Hour)}
	schedule, err := cron.ParseStandard(text)
	switch {
	case err != nil:
		return daily, kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, field, "%s. Write one such as \"0 3 * * *\", where Sunday is 0.", err)
	case schedule.Next(now.UTC()).IsZero():
		return daily, kind.FieldProblemf(v1alpha1.ReasonInvalidSpec, field, "%q names a day that never comes. Choose another.", text)
	default:
		return Schedule{schedule}, nil
	}
}

// Deadline returns when the backup after one has to be complete.
func (s Schedule) Deadline(last time.Time) time.Time {
	next := s.cron.Next(last.UTC())
	return next.Add(min(max(s.cron.Next(next).Sub(next)/4, minGrace), maxGrace))
}
