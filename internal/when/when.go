// Package when reads ages and moments as people write them.
package when

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// Day is the length of the unit "d".
const Day = 24 * time.Hour

// Age is time.ParseDuration with days and weeks.
func Age(s string) (time.Duration, error) {
	for unit, length := range map[string]time.Duration{"d": Day, "w": 7 * Day} {
		digits, hasUnit := strings.CutSuffix(strings.ToLower(strings.TrimSpace(s)), unit)
		digits = strings.TrimSpace(digits)
		number, err := strconv.ParseFloat(digits, 64)
		isPlain := strings.Trim(digits, "0123456789.") == "" // and not, say, 1e3
		if hasUnit && err == nil && isPlain && number < math.MaxInt64/float64(length) {
			return time.Duration(number * float64(length)), nil
		}
	}
	return time.ParseDuration(s)
}

// Moment reads an age, a time of day today, or a date, in the zone of now unless it names one.
func Moment(s string, now time.Time) (time.Time, bool) {
	if age, err := Age(s); err == nil && age >= 0 {
		return now.Add(-age), true
	}
	for _, layout := range []string{time.RFC3339, time.DateOnly, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		for _, spelled := range []string{s, now.Format(time.DateOnly) + " " + s} {
			if moment, err := time.ParseInLocation(layout, spelled, now.Location()); err == nil {
				return moment, true
			}
		}
	}
	return time.Time{}, false
}
