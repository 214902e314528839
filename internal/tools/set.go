package tools

import (
	"slices"

	"github.com/filewright/filewright/internal/fault"
)

// Choice says which tools to offer.
type Choice struct {
	// Official starts from the official filesystem server's tools instead of Filewright's own. Enable can
	// add those of the other profile whose names are free.
	Official bool
	// Enable adds tools and Disable takes them away; the name "all" in Disable takes all that Enable does not name.
	Enable, Disable []string
	// ReadOnly takes away every tool that writes.
	ReadOnly bool
	// Shared says that the server has several clients, so that undo needs an id.
	Shared bool
}

// Set is the tools that a server or command offers.
type Set struct {
	Offered []*Tool
	// withheld holds the tools of the profile that are not.
	withheld map[string]withheld
}

type withheld struct {
	tool   *Tool
	reason string
}

// Choose returns the set for a choice.
func Choose(choice Choice) (*Set, error) {
	profile, others := Native(), Official()
	if choice.Official {
		profile, others = others, profile
	}
	taken := toolNames(profile)
	known := slices.Concat(profile, slices.DeleteFunc(others, func(tool *Tool) bool { return slices.Contains(taken, tool.Name) }))
	names := toolNames(known)
	for _, name := range slices.Concat(choice.Enable, choice.Disable) {
		if name != "all" && !slices.Contains(names, name) {
			return nil, invalid("--enable or --disable names %s, which is no tool. %s", shortQuote(name), suggest(names, name))
		}
	}
	set := &Set{withheld: map[string]withheld{}}
	for i, tool := range known {
		enabled := slices.Contains(choice.Enable, tool.Name) || slices.Contains(choice.Enable, "all")
		if choice.Shared && tool.Name == "undo" {
			tool = undoNeedingID()
		}
		switch {
		case i >= len(profile) && !enabled:
			// A call of it is better answered with the nearest tool that is offered.
		case choice.ReadOnly && tool.Effect != Reads:
			set.withheld[tool.Name] = withheld{tool, "--read-only is set"}
		case slices.Contains(choice.Disable, tool.Name), slices.Contains(choice.Disable, "all") && !enabled:
			set.withheld[tool.Name] = withheld{tool, "--disable takes it away"}
		default:
			set.Offered = append(set.Offered, tool)
		}
	}
	return set, nil
}

func toolNames(tools []*Tool) []string {
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = tool.Name
	}
	return names
}

// Find returns an offered tool. Its error is InvalidArgument for an unknown one. One that is withheld
// comes with a Denied error, for its Refuse to put into the form that its callers expect.
func (s *Set) Find(name string) (*Tool, error) {
	if i := slices.IndexFunc(s.Offered, func(tool *Tool) bool { return tool.Name == name }); i >= 0 {
		return s.Offered[i], nil
	}
	if w, ok := s.withheld[name]; ok {
		return w.tool, fault.New(fault.Denied, "%s is not offered, because %s. Work without it, or ask the user to change that.", name, w.reason)
	}
	if len(s.Offered) == 0 {
		return nil, invalid("there is no tool %s, nor any other.", shortQuote(name))
	}
	return nil, invalid("there is no tool %s. %s", shortQuote(name), suggest(toolNames(s.Offered), name))
}
