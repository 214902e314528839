package params

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
)

// tagKey starts the tag that names a field's param, as in `arg:"dryRun"`.
const tagKey = "arg"

// Bind returns the struct that holds an object's values. Each field has the tag of its param; the fields of
// an embedded struct count too. A field keeps its zero value if its argument was left out, so it is a
// pointer where that must be told from zero.
//
// The struct must agree with the params that the object was read by, which [List.Check] proves.
func Bind[Args any](object Object) Args {
	var args Args
	object.fill(reflect.ValueOf(&args).Elem())
	return args
}

func (o Object) fill(target reflect.Value) {
	for _, field := range argumentFields(target.Type()) {
		if v, sent := o.Get(field.Tag.Get(tagKey)); sent {
			v.store(target.FieldByIndex(field.Index))
		}
	}
}

func argumentFields(structType reflect.Type) []reflect.StructField {
	return slices.DeleteFunc(reflect.VisibleFields(structType), func(field reflect.StructField) bool { return field.Anonymous })
}

func (v Value) store(field reflect.Value) {
	switch field.Kind() {
	case reflect.Pointer:
		field.Set(reflect.New(field.Type().Elem()))
		v.store(field.Elem())
	case reflect.String:
		field.SetString(v.Text)
	case reflect.Int:
		field.SetInt(int64(v.Number))
	case reflect.Bool:
		field.SetBool(v.On)
	default:
		items := v.items()
		field.Set(reflect.MakeSlice(field.Type(), len(items), len(items)))
		for i, item := range items {
			if field.Type().Elem().Kind() == reflect.Struct {
				item.Objects[0].fill(field.Index(i))
			} else {
				item.store(field.Index(i))
			}
		}
	}
}

// items returns a value for each item of a list.
func (v Value) items() []Value {
	var items []Value
	for _, text := range v.Texts {
		items = append(items, Value{Text: text})
	}
	for _, number := range v.Numbers {
		items = append(items, Value{Number: number})
	}
	for i := range v.Objects {
		items = append(items, Value{Objects: v.Objects[i : i+1]})
	}
	return items
}

// Check returns an error unless each param has exactly one field of its type in the struct, and each field a param.
func (l List) Check(structType reflect.Type) error {
	var problems []error
	bound := map[string]int{}
	for _, field := range argumentFields(structType) {
		name := field.Tag.Get(tagKey)
		bound[name]++
		p, ok := l.first(func(p Param) bool { return p.Name == name })
		if !ok || !field.IsExported() {
			problems = append(problems, fmt.Errorf("%s.%s is unexported, or its tag %q names no param", structType, field.Name, name))
		} else if err := p.check(field.Type); err != nil {
			problems = append(problems, err)
		}
	}
	for _, p := range l {
		if bound[p.Name] != 1 {
			problems = append(problems, fmt.Errorf("%s has %d fields for the param %s", structType, bound[p.Name], p.Name))
		}
	}
	return errors.Join(problems...)
}

func (p Param) check(fieldType reflect.Type) error {
	kinds := map[Type]reflect.Kind{TypeString: reflect.String, TypeInteger: reflect.Int, TypeBoolean: reflect.Bool, TypeArray: reflect.Slice}
	if fieldType.Kind() == reflect.Pointer {
		fieldType = fieldType.Elem()
	}
	switch {
	case fieldType.Kind() != kinds[p.Type]:
	case p.Type != TypeArray:
		return nil
	case p.Items != nil && fieldType.Elem().Kind() == reflect.Struct:
		return p.Items.Check(fieldType.Elem())
	case p.Items == nil && fieldType.Elem().Kind() == kinds[p.itemType]:
		return nil
	}
	return fmt.Errorf("the param %s is %s, and its field is a %s", p.Name, p.expected(), fieldType)
}
