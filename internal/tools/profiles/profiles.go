// Package profiles finds a profile by the names that the user gives. It is the one place that knows them all.
package profiles

import (
	"github.com/filewright/filewright/internal/tools"
	"github.com/filewright/filewright/internal/tools/agent"
	"github.com/filewright/filewright/internal/tools/full"
	"github.com/filewright/filewright/internal/tools/official"
)

// The values of --profile.
const (
	Full  = "full"
	Agent = "agent"
)

// Native returns the profile of Filewright's own tools that --profile names. The official server's tools
// are among its extras.
func Native(name string) tools.Profile { return named(name).WithExtras(official.Tools()) }

// Official returns the profile of --compat official. The tools of the named native profile are its extras.
func Official(nativeName string) tools.Profile {
	native := named(nativeName)
	return official.Profile().WithExtras(native.Tools).WithExtras(native.Extras)
}

func named(name string) tools.Profile {
	if name == Agent {
		return agent.Profile()
	}
	return full.Profile()
}
