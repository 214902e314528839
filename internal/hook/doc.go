// Package hook turns the hook events of coding agents into records of what their commands changed.
//
// A client starts "filewright hook CLIENT" once for each event. A [Client] is a value that reads its
// event into an [Event] and words a [Reply] in its form; a [Handler] knows no client by name.
//
// Each event is a process of its own, so what one must know of another is in small files (see [State]):
//
//   - The roots of a command. After "cd sub", Claude Code's "after" event names another folder than its "before".
//   - The turn. Gemini CLI has no id for it, and Codex gives each subagent one of its own.
//   - Whose call of Filewright's own tools is on its way, since few clients tell the server.
//   - What the person has been told, so that they hear it once.
//
// A hook is never in the way. It gives no decision, and what it cannot finish in time goes to a process
// in the background as a [Job].
package hook
