package tools

import (
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/tools/params"
	"github.com/filewright/filewright/internal/wording"
)

// Profile is a set of tools, with the wording, limits and defaults that its callers expect.
type Profile struct {
	Name string
	// Tools are offered unless a flag takes them away, and Extras only if one adds them.
	Tools, Extras []*Tool
	// ToolNames gives the profile's name for a tool that advice may name, where it is not the usual one.
	ToolNames map[wording.Tool]string

	// Limit bounds a reply with its notes. The user may set other bytes.
	Limit Size
	// LimitsWhole holds even the tools that cannot continue a reply to Limit.
	LimitsWhole bool

	// FirstMatch is the default for an edit that fits several places: the first is taken.
	FirstMatch bool
	// GuardsOverwrites refuses to overwrite a file that has changed since the caller saw it.
	GuardsOverwrites bool
	// PrefersClientRoots lets the client's roots replace the folders that the user gave.
	PrefersClientRoots bool
}

// WithExtras returns the profile with those of the tools as extras whose names are free.
func (p Profile) WithExtras(tools []*Tool) Profile {
	taken := Names(slices.Concat(p.Tools, p.Extras))
	p.Extras = slices.Clone(p.Extras)
	for _, tool := range tools {
		if !slices.Contains(taken, tool.Name) {
			p.Extras = append(p.Extras, tool)
		}
	}
	return p
}

// Names returns the names of tools.
func Names(tools []*Tool) []string {
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = tool.Name
	}
	return names
}

// everyTool stands for all names in Choice.Enable and Choice.Disable.
const everyTool = "all"

// Choice says which of a profile's tools to offer.
type Choice struct {
	// Enable adds tools and Disable takes them away; the name "all" in Disable takes all that Enable does not name.
	Enable, Disable []string
	// ReadOnly takes away every tool that writes.
	ReadOnly bool
	// LSP says that language servers may run.
	LSP bool
	// Shared says that the server has several clients.
	Shared bool
}

func (c Choice) enables(tool *Tool) bool {
	return slices.Contains(c.Enable, tool.Name) || slices.Contains(c.Enable, everyTool)
}

// reasonToWithhold is empty for a tool that is offered.
func (c Choice) reasonToWithhold(tool *Tool) string {
	disabledWithAll := slices.Contains(c.Disable, everyTool) && !c.enables(tool)
	switch {
	case c.ReadOnly && tool.Effect != Reads:
		return "--read-only is set"
	case disabledWithAll || slices.Contains(c.Disable, tool.Name):
		return "--disable takes it away"
	case tool.NeedsLSP && !c.LSP:
		return "--lsp is not set"
	}
	return ""
}

// Set is the tools that a server or command offers.
type Set struct {
	Profile Profile
	Offered []*Tool
	// withheld holds the tools of the profile that are not.
	withheld map[string]withheld
}

type withheld struct {
	tool   *Tool
	reason string
}

// Choose returns the set for a profile and the user's flags.
func Choose(profile Profile, choice Choice) (*Set, error) {
	known := Names(slices.Concat(profile.Tools, profile.Extras))
	for _, name := range slices.Concat(choice.Enable, choice.Disable) {
		if name != everyTool && !slices.Contains(known, name) {
			return nil, fault.New(fault.InvalidArgument, "--enable or --disable names %s, which is no tool. %s", params.QuoteSent(name), suggestTool(known, name))
		}
	}
	set := &Set{Profile: profile, withheld: map[string]withheld{}}
	for _, tool := range profile.Tools {
		set.add(*tool, choice)
	}
	for _, tool := range profile.Extras {
		if choice.enables(tool) {
			set.add(*tool, choice)
		}
	}
	return set, nil
}

// add takes a copy of the tool, so that one profile can serve several sets.
func (s *Set) add(tool Tool, choice Choice) {
	tool.set = s
	if choice.Shared && tool.SharedParams != nil {
		tool.Params = tool.SharedParams
	}
	if reason := choice.reasonToWithhold(&tool); reason != "" {
		s.withheld[tool.Name] = withheld{&tool, reason}
		return
	}
	s.Offered = append(s.Offered, &tool)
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
		return nil, fault.New(fault.InvalidArgument, "there is no tool %s, nor any other.", params.QuoteSent(name))
	}
	return nil, fault.New(fault.InvalidArgument, "there is no tool %s. %s", params.QuoteSent(name), suggestTool(Names(s.Offered), name))
}

func suggestTool(names []string, sent string) string {
	if name, ok := params.Nearest(names, sent); ok {
		return "Did you mean " + name + "?"
	}
	return "The tools are " + strings.Join(names, ", ") + "."
}

// toolName returns the name under which a tool is offered, if it is.
func (s *Set) toolName(term wording.Tool) (name string, has bool) {
	name, renamed := s.Profile.ToolNames[term]
	if !renamed {
		name = term.String()
	}
	return name, slices.ContainsFunc(s.Offered, func(tool *Tool) bool { return tool.Name == name })
}
