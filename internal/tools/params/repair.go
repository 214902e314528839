package params

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
)

// Reader reads the arguments of one tool.
type Reader struct {
	Params List
	Habits []Habit
	// Lenient ignores unknown arguments. A synonym then counts only for a required argument that is missing.
	Lenient bool
}

// Object holds the repaired values of a JSON object, by the names of its params.
type Object struct {
	values map[string]Value
	sentAs map[string]string // the caller's name for each
}

// fields are the members of a JSON object, as they were sent.
type fields map[string]json.RawMessage

func (f fields) sortedKeys() []string { return slices.Sorted(maps.Keys(f)) }

// Read returns the arguments in raw, or an error that tells the caller how to mend them.
func (r Reader) Read(raw json.RawMessage) (Object, error) {
	if len(bytes.TrimSpace(raw)) == 0 || isNull(raw) {
		raw = json.RawMessage("{}")
	}
	return r.object(raw, "")
}

// inner returns the reader for the objects in a list.
func (r Reader) inner(list Param) Reader { return Reader{Params: list.Items, Lenient: r.Lenient} }

// Get returns the value of a param, and whether it was sent.
func (o Object) Get(name string) (Value, bool) {
	v, ok := o.values[name]
	return v, ok
}

// Take is Get, and leaves the param without a value.
func (o Object) Take(name string) (Value, bool) {
	v, ok := o.Get(name)
	delete(o.values, name)
	return v, ok
}

// Set gives a param the value that the caller sent under some name. It refuses a second, different one.
func (o Object) Set(name string, v Value, sentAs string) error {
	if earlier, ok := o.values[name]; ok && !earlier.equal(v) {
		return invalid("%s and %s both mean %s, and they differ. Send only %s.", QuoteSent(o.sentAs[name]), QuoteSent(sentAs), name, name)
	}
	o.values[name], o.sentAs[name] = v, sentAs
	return nil
}

func (v Value) equal(other Value) bool {
	sameObjects := slices.EqualFunc(v.Objects, other.Objects, func(a, b Object) bool { return maps.EqualFunc(a.values, b.values, Value.equal) })
	v.Objects, other.Objects = nil, nil
	return sameObjects && reflect.DeepEqual(v, other)
}

func invalid(format string, args ...any) error {
	return fault.New(fault.InvalidArgument, format, args...)
}

func isNull(raw json.RawMessage) bool { return string(bytes.TrimSpace(raw)) == "null" }

// object reads one JSON object. where starts the names of its fields in errors, as "edits[0]." does. It is
// empty for the call's own arguments.
func (r Reader) object(raw json.RawMessage, where string) (Object, error) {
	var sent fields
	if err := json.Unmarshal(unwrap(raw), &sent); err != nil || sent == nil {
		return Object{}, invalid("%s must be a JSON object, with %s.", cmp.Or(strings.TrimSuffix(where, "."), "the arguments"), r.Params)
	}
	return r.readFields(sent, where)
}

func (r Reader) readFields(sent fields, where string) (Object, error) {
	if r.Lenient {
		r.dropUnknown(sent)
	}
	object := Object{map[string]Value{}, map[string]string{}}
	habitual, strays := fields{}, fields{}
	for _, key := range sent.sortedKeys() {
		p, known := r.Params.Find(key)
		switch {
		case r.isHabit(key):
			habitual[key] = sent[key]
		case !known && isRemark(key):
		case !known:
			strays[key] = sent[key]
		case !isNull(sent[key]):
			v, err := r.value(p, sent[key], where+p.Name)
			if err == nil {
				err = object.Set(p.Name, v, key)
			}
			if err != nil {
				return Object{}, err
			}
		}
	}
	if err := r.adopt(object, strays, where); err != nil {
		return Object{}, err
	}
	if err := r.translate(object, habitual); err != nil {
		return Object{}, err
	}
	for _, p := range r.Params {
		if _, has := object.Get(p.Name); has || !p.Required {
			continue
		}
		borrowed := object.borrow(p.Name)
		if !borrowed {
			return Object{}, invalid("%s%s is missing. %s", where, p.Name, strings.TrimSpace("Send it as "+p.expected()+". "+p.hint))
		}
	}
	return object, nil
}

// borrow gives a missing param the value that it has in the first object of a list, if every object there has its
// own. So edits that each name their file need no path beside them.
func (o Object) borrow(name string) (done bool) {
	lacks := func(item Object) bool {
		_, has := item.Get(name)
		return !has
	}
	for _, list := range o.values {
		if len(list.Objects) > 0 && !slices.ContainsFunc(list.Objects, lacks) {
			o.values[name] = list.Objects[0].values[name]
			return true
		}
	}
	return false
}

// dropUnknown removes the fields that a lenient tool does not read.
func (r Reader) dropUnknown(sent fields) {
	var missing List
	for _, p := range r.Params {
		if _, has := sent[p.Name]; p.Required && !has {
			missing = append(missing, p)
		}
	}
	maps.DeleteFunc(sent, func(key string, _ json.RawMessage) bool {
		_, standsIn := missing.Flat().Find(key)
		_, isOwn := r.Params.first(func(p Param) bool { return p.answersTo(key) })
		return !standsIn && !isOwn
	})
}

// adopt takes stray fields for the one object of a list that was left out, so that {path, oldText, newText}
// is {path, edits: [{oldText, newText}]}. It refuses any other stray field.
func (r Reader) adopt(object Object, strays fields, where string) error {
	list, _ := r.Params.first(func(p Param) bool { return p.Items != nil })
	_, hasList := object.Get(list.Name)
	for _, key := range strays.sortedKeys() {
		item, belongs := list.Items.Find(key)
		switch {
		case !belongs:
			return r.unknown(key, where)
		case isNull(strays[key]):
			delete(strays, key)
		case hasList:
			return invalid("%s belongs inside each object of %s. Move it there.", item.Name, list.Name)
		}
	}
	if len(strays) == 0 {
		return nil
	}
	item, err := r.inner(list).readFields(strays, "")
	if err != nil {
		return err
	}
	return object.Set(list.Name, Value{Objects: []Object{item}}, list.Name)
}

// unknown refuses a key. To drop it would be unsafe: it may be a misspelt dryRun.
func (r Reader) unknown(key, where string) error {
	message := QuoteSent(key) + " is not an argument"
	if where != "" {
		message += " of " + strings.TrimSuffix(where, ".")
	}
	message += "."
	if name, ok := Nearest(r.Params.Flat().Names(), key); ok {
		message += " Did you mean " + name + "?"
	}
	return invalid("%s Nothing was done. The arguments are %s.", message, r.Params)
}
