package params

import "slices"

// Habit is an argument of another program's tool. Models that know that tool send it to ours too.
// It is accepted and translated, and no schema shows it.
type Habit struct {
	// Param gives its name and type.
	Param
	// Sets names the params that Translate may set, so that a test can prove that the tool has them.
	Sets []string
	// Translate sets the arguments that mean the same. It runs after the tool's own arguments are read.
	// sentAs is the name that the caller used, for errors.
	Translate func(sent Value, sentAs string, args Object) error
}

// Ignored is a habit whose value makes no difference to the tool.
func Ignored(p Param) Habit {
	return Habit{Param: p, Translate: func(Value, string, Object) error { return nil }}
}

// Only is a habit that is accepted with the one value that asks for what the tool does anyway.
// Any other is refused with the given sentence.
func Only(p Param, usual Value, otherwise string) Habit {
	return Habit{Param: p, Translate: func(sent Value, sentAs string, _ Object) error {
		if sent.equal(usual) {
			return nil
		}
		return invalid("%s cannot have that value here. %s Nothing was done.", sentAs, otherwise)
	}}
}

// Converted is a habit that gives the named argument a value made from its own.
func Converted(p Param, name string, convert func(sent Value) Value) Habit {
	return Habit{p, []string{name}, func(sent Value, sentAs string, args Object) error { return args.Set(name, convert(sent), sentAs) }}
}

// Renamed is a habit that is the named argument under another name.
func Renamed(p Param, name string) Habit {
	return Converted(p, name, func(sent Value) Value { return sent })
}

// Opposite is a habit that is true when the named argument is false.
func Opposite(p Param, name string) Habit {
	return Converted(p, name, func(sent Value) Value { return Value{On: !sent.On} })
}

// Selects is a habit that, if true, gives the named argument a value.
func Selects(p Param, name string, value Value) Habit {
	return Habit{p, []string{name}, func(sent Value, sentAs string, args Object) error {
		if !sent.On {
			return nil
		}
		return args.Set(name, value, sentAs)
	}}
}

// remarks are arguments that are meant for the client or for the person who watches, whatever the tool.
// Gemini CLI adds the first to every schema, acts on it, and passes it on.
var remarks = [...]string{"wait_for_previous", "instruction", "instructions", "explanation", "description", "task_progress"}

func isRemark(key string) bool {
	return slices.ContainsFunc(remarks[:], func(name string) bool { return SameName(name, key) })
}

func (r Reader) isHabit(key string) bool {
	return slices.ContainsFunc(r.Habits, func(habit Habit) bool { return habit.answersTo(key) })
}

// translate applies the habits that were sent, in the order in which the tool lists them.
func (r Reader) translate(args Object, sent fields) error {
	keys := sent.sortedKeys()
	for _, habit := range r.Habits {
		for _, key := range keys {
			if !habit.answersTo(key) || isNull(sent[key]) {
				continue
			}
			v, err := r.value(habit.Param, sent[key], key)
			if err == nil {
				err = habit.Translate(v, key, args)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
