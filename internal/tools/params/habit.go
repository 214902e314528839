package params

import "slices"

// Habit is an argument of another program's tool. Models that know that tool send it to ours too.
// It is accepted and translated, and no schema shows it.
type Habit struct {
	// Param gives its name and type.
	Param
	// Translate sets the arguments that mean the same. It runs after the tool's own arguments are read.
	Translate func(sent Value, args Object) error
}

// Ignored is a habit that asks for what the tool does anyway.
func Ignored(p Param) Habit {
	return Habit{p, func(Value, Object) error { return nil }}
}

// Opposite is a habit that is true when the named argument is false.
func Opposite(p Param, name string) Habit {
	return Habit{p, func(sent Value, args Object) error { return args.Set(name, Value{On: !sent.On}, p.Name) }}
}

// Selects is a habit that, if true, gives the named argument a value.
func Selects(p Param, name, value string) Habit {
	return Habit{p, func(sent Value, args Object) error {
		if !sent.On {
			return nil
		}
		return args.Set(name, Value{Text: value}, p.Name)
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
			v, err := r.value(habit.Param, sent[key], habit.Name)
			if err == nil {
				err = habit.Translate(v, args)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
