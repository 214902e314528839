package clients

import (
	"path"
	"slices"
	"strings"

	"github.com/filewright/filewright/internal/clients/configfile"
	"github.com/filewright/filewright/internal/hook"
)

func opencode() Client {
	entry := configfile.Key{"mcp", serverName}
	return Client{
		Name: "opencode", Title: "opencode", ProjectFile: "opencode.json", cutsReplies: true,
		Afterwards: "opencode uses a server's tools without asking, unless a rule in its config says otherwise.",
		files: []file{{
			paths: inHome("XDG_CONFIG_HOME", ".config", "opencode/config.json", "opencode/opencode.json", "opencode/opencode.jsonc"), usual: 1,
			format: configfile.JSON, entry: entry, unfit: opencodeVersion2,
			settings: func(s situation) []setting {
				return append([]setting{
					{key: entry.Join("type"), value: configfile.String("local")},
					{key: entry.Join("command"), value: configfile.Strings(s.Command...)},
				}, opencodeRules(s)...)
			},
		}},
		plugin: &plugin{client: hook.Opencode(), paths: inHome("XDG_CONFIG_HOME", ".config", "opencode/plugins/filewright.js")},
		add: func(launch Launch) []string {
			return slices.Concat([]string{"opencode", "mcp", "add", serverName, "--"}, launch.Command)
		},
		gaps:      opencodeGaps,
		obstacles: turnedOff,
	}
}

// opencodeVersion2 keeps version 1's settings out of a config for version 2, where they would not be read,
// or would have the whole file read as one of version 1.
func opencodeVersion2(config configfile.Value) string {
	nested := config.At("mcp", "servers")
	isTableOfServers := nested.IsTable() && nested.At("type").Text() == "" // and not a server that is called so
	if isTableOfServers || config.At("permissions").Exists() || config.At("agents").Exists() {
		return `it is for version 2 of opencode, and setup knows version 1. Version 2 keeps its servers one level down, in "servers" inside "mcp"`
	}
	return ""
}

// What an opencode rule can say of a tool, besides "allow".
const (
	ask  = "ask"
	deny = "deny"
)

// opencodeScopes returns the tables that hold rules: the top of the config, for all agents, and then each agent.
func opencodeScopes(config configfile.Value) []configfile.Key {
	scopes := []configfile.Key{{}, {"agent", "plan"}}
	for _, agent := range config.At("agent").Names() {
		if agent != "plan" && config.At("agent", agent).IsTable() {
			scopes = append(scopes, configfile.Key{"agent", agent})
		}
	}
	return scopes
}

// opencodeRules extends each limit on opencode's own edits to Filewright's writing tools. opencode lets
// a server's tools run unasked, and its "edit" permission does not apply to them.
func opencodeRules(s situation) (rules []setting) {
	for _, scope := range opencodeScopes(s.config) {
		own := s.config.At(scope...)
		limit, who := editLimit(own), "every agent"
		if len(scope) > 0 {
			who = "the " + scope[1] + " agent"
		}
		if slices.Equal(scope, configfile.Key{"agent", "plan"}) && !own.At("permission", "edit").Exists() {
			limit = deny // as it is built in
		}
		// A permission that is one word, such as "ask", covers all tools, and can hold no rule.
		if limit == "" || own.At("permission").Text() != "" {
			continue
		}
		for _, tool := range s.Tools {
			name := serverName + "_" + tool.Name
			// Of the rules that match, the last counts. So an "ask" after the person's "*": "deny" would be a grant.
			wouldLoosen := limit == ask && (denies(s.config, name) || denies(own, name))
			if tool.Writes && !wouldLoosen && !own.At("permission", name).Exists() {
				rules = append(rules, setting{scope.Join("permission", name), configfile.String(limit), who + " can edit through Filewright, past its own limit on edits"})
			}
		}
	}
	return rules
}

// editLimit returns how a scope limits opencode's own edits, or "". Limits by path, as in
// {"*": "allow", "*.lock": "deny"}, give ask: opencode does not see the paths in a server's call.
func editLimit(scope configfile.Value) string {
	edit := scope.At("permission", "edit")
	actions := edit.Texts()
	for _, pattern := range edit.Names() {
		actions = append(actions, edit.At(pattern).Text())
	}
	switch {
	case edit.Text() == deny, edit.At("*").Text() == deny && len(actions) == 1:
		return deny
	case slices.Contains(actions, ask), slices.Contains(actions, deny):
		return ask
	case !edit.Exists() && (scope.At("tools", "edit").Is(false) || scope.At("tools", "write").Is(false)):
		return deny // the older way to say so
	}
	return ""
}

// denies reports whether any of a scope's rules forbids a tool, by its name or by a wildcard.
func denies(scope configfile.Value, tool string) bool {
	matches := func(pattern string) bool {
		matched, _ := path.Match(pattern, tool) // a broken pattern matches nothing
		return matched
	}
	permission, tools := scope.At("permission"), scope.At("tools")
	return permission.Text() == deny ||
		slices.ContainsFunc(permission.Names(), func(name string) bool {
			return matches(name) && (permission.At(name).Text() == deny || permission.At(name, "*").Text() == deny)
		}) ||
		slices.ContainsFunc(tools.Names(), func(name string) bool { return matches(name) && tools.At(name).Is(false) })
}

func opencodeGaps(s situation) []string {
	gaps := []string{"opencode's rules about paths do not cover Filewright's tools. Hide such paths with --deny."}
	if !s.writes() {
		return gaps
	}
	gaps = append(gaps, "--install extends the limits on edits in your own config, and the plan agent's, to Filewright. Those in a project's config or an agent's Markdown file need rules of their own, such as "+serverName+"_edit_file.")
	var allowed []string
	plan := s.config.At("agent", "plan", "permission")
	for _, tool := range s.Tools {
		if name := serverName + "_" + tool.Name; tool.Writes && (plan.Text() == "allow" || plan.At(name).Text() == "allow") {
			allowed = append(allowed, name)
		}
	}
	if len(allowed) > 0 {
		gaps = append(gaps, "Your config lets the plan agent use "+strings.Join(allowed, ", ")+", and that stands.")
	}
	return gaps
}
