package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/filewright/filewright/internal/text"
	"github.com/filewright/filewright/internal/when"
)

// choiceValue is a flag that takes one of a few words. The first is its default.
type choiceValue struct {
	target *string
	words  []string
}

func newChoice(target *string, words ...string) *choiceValue {
	*target = words[0]
	return &choiceValue{target, words}
}

func (v *choiceValue) String() string { return *v.target }
func (v *choiceValue) Type() string   { return strings.Join(v.words, "|") }

func (v *choiceValue) Set(word string) error {
	if !slices.Contains(v.words, word) {
		return fmt.Errorf("use %s", strings.Join(v.words, " or "))
	}
	*v.target = word
	return nil
}

// sizeValue is a flag that takes a number of bytes, with or without a unit.
type sizeValue struct {
	target *int64
	least  int64
}

func newSize(target *int64, initial, least int64) *sizeValue {
	*target = initial
	return &sizeValue{target, least}
}

func (v *sizeValue) String() string { return strings.ReplaceAll(text.Size(*v.target), " ", "") }
func (v *sizeValue) Type() string   { return "SIZE" }

func (v *sizeValue) Set(size string) error {
	units := map[string]float64{
		"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12,
		"k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40,
	}
	number, unit, err := cutUnit(size)
	bytes := number * units[unit]
	if err != nil || bytes < float64(v.least) || bytes > 1<<50 {
		return fmt.Errorf("use a size such as 4096, 48KiB or 1GiB, of at least %s", text.Size(v.least))
	}
	*v.target = int64(bytes)
	return nil
}

// cutUnit splits a number from the letters that follow it, which it gives in lower case.
func cutUnit(s string) (number float64, unit string, err error) {
	s = strings.ToLower(strings.TrimSpace(s))
	unit = strings.TrimLeft(s, "0123456789.")
	number, err = strconv.ParseFloat(s[:len(s)-len(unit)], 64)
	return number, strings.TrimSpace(unit), err
}

const day = when.Day

// ageValue is a flag that takes a length of time.
type ageValue struct {
	target *time.Duration
	least  time.Duration
}

func newAge(target *time.Duration, initial, least time.Duration) *ageValue {
	*target = initial
	return &ageValue{target, least}
}

func (v *ageValue) Type() string { return "AGE" }

func (v *ageValue) String() string {
	if *v.target%day == 0 {
		return fmt.Sprintf("%dd", *v.target/day)
	}
	return v.target.String()
}

func (v *ageValue) Set(s string) error {
	age, err := when.Age(s)
	if err != nil || age < v.least {
		return fmt.Errorf("use a length of time such as 90m, 12h or 14d, of at least %s", v.least)
	}
	*v.target = age
	return nil
}
