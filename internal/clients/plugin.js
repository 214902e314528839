// Written by 'filewright setup opencode --install', which replaces this file; --remove deletes it.
// It passes opencode's events to 'filewright hook', which records what the agent's tools change.
// @ts-check
import { spawn } from "node:child_process"

/** @type {{ command: string[], tools: string }} The hook, and a pattern for the tools that need it. */
const settings = { command: [], tools: "" }

/**
 * @typedef {{ systemMessage?: string, hookSpecificOutput?: { additionalContext?: string } }} Reply
 * @typedef {{ tool: string, sessionID: string, callID: string }} Call
 */

/**
 * Runs the hook. It never rejects, because an error in a plugin would fail the agent's tool.
 * @param {Record<string, unknown>} event
 * @returns {Promise<Reply>}
 */
function runHook(event) {
  const ran = new Promise((resolve, reject) => {
    const [program, ...args] = settings.command
    const hook = spawn(program, args, { stdio: ["pipe", "pipe", "ignore"], timeout: 20_000, killSignal: "SIGKILL", windowsHide: true })
    let output = ""
    hook.on("error", reject).on("close", () => resolve(output))
    hook.stdout.setEncoding("utf8").on("data", (/** @type {string} */ chunk) => (output += chunk))
    hook.stdin.on("error", reject).end(JSON.stringify(event))
  })
  return ran.then((output) => JSON.parse(output) ?? {}).catch(() => ({})) // mostly it prints nothing
}

/** @type {import("@opencode-ai/plugin").Plugin} */
export const Filewright = async ({ client, directory }) => {
  const tools = new RegExp(settings.tools)
  /** @type {Map<string, string>} The session that started each subagent's. */
  const parents = new Map()
  /** @type {Map<string, string>} The prompt that each conversation is answering, or "" between turns. */
  const turns = new Map()
  /** @type {Map<string, Record<string, unknown>>} The calls that have begun and not ended. */
  const running = new Map()
  /** @type {Promise<unknown>} opencode does not wait for an event's handler, so the next hook does. */
  let backlog = Promise.resolve()

  /** @type {(session: string) => string} */
  const conversationOf = (session) => {
    const parent = parents.get(session)
    return parent ? conversationOf(parent) : session
  }

  /** @type {(name: string, session: string, fields?: Record<string, unknown>) => Promise<Reply>} */
  const send = async (name, session, fields) => {
    const conversation = conversationOf(session)
    const agent_id = session === conversation ? undefined : session
    const event = { hook_event_name: name, session_id: conversation, turn_id: turns.get(conversation), agent_id, cwd: directory, ...fields }
    await backlog
    const reply = await runHook(event)
    const message = reply.systemMessage
    if (message) {
      // 'opencode run' shows no toast, and any other command may have a screen that printing would spoil.
      if (process.argv.includes("run")) console.error(message)
      client.tui.showToast({ body: { message, variant: "warning", duration: 15_000 } }).catch(() => {})
      client.app.log({ body: { service: "filewright", level: "warn", message } }).catch(() => {})
    }
    return reply
  }

  /** @type {(call: Call) => string} */
  const keyOf = (call) => `${call.sessionID} ${call.callID}`

  /** @type {(call: Call) => Promise<Reply>} */
  const end = async (call) => {
    const fields = running.get(keyOf(call))
    running.delete(keyOf(call))
    return fields ? send("PostToolUse", call.sessionID, fields) : {}
  }

  return {
    "chat.message": async ({ sessionID }, { message }) => {
      // A prompt that comes while the agent is at work joins the turn under way.
      if (parents.has(sessionID) || turns.get(sessionID)) return
      const isFirst = !turns.has(sessionID)
      turns.set(sessionID, message.id)
      if (isFirst) await send("SessionStart", sessionID)
    },
    "tool.execute.before": async (call, { args }) => {
      if (!tools.test(call.tool)) return
      const fields = { tool_name: call.tool, tool_use_id: call.callID, tool_input: args }
      running.set(keyOf(call), fields)
      await send("PreToolUse", call.sessionID, fields)
    },
    "tool.execute.after": async (call, /** @type {{ output?: string, content?: object[] } | undefined} */ result) => {
      const text = (await end(call)).hookSpecificOutput?.additionalContext
      if (!text || !result) return
      // The result of an MCP server's tool is still in the protocol's form.
      if (Array.isArray(result.content)) result.content.push({ type: "text", text })
      else result.output = `${result.output ?? ""}\n\n${text}`
    },
    event: async ({ event: { type, properties } }) => {
      if ((type === "session.created" || type === "session.updated") && properties.info.parentID) {
        parents.set(properties.info.id, properties.info.parentID)
      } else if (type === "message.part.updated" && properties.part.type === "tool" && properties.part.state.status === "error") {
        // A tool that failed or was refused has no "after".
        if (running.has(keyOf(properties.part))) backlog = end(properties.part)
      } else if (type === "session.idle" && turns.get(properties.sessionID)) {
        backlog = send("Stop", properties.sessionID)
        turns.set(properties.sessionID, "")
      }
    },
  }
}
