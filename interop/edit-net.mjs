// @ts-check
// Drives "filewright serve DIR" through the official TypeScript SDK, in a copy of Go's net package:
// finds files, reads each, edits it, and prints the diffs that came back.
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const client = new Client({ name: "edit-net", version: "1" });
await client.connect(new StdioClientTransport({ command: "filewright", args: ["serve", ...process.argv.slice(2)] }));
await client.listTools(); // from here on the SDK checks each result against its tool's output schema

/**
 * @param {string} name
 * @param {Record<string, unknown>} args
 * @returns {Promise<string>} the first block
 */
async function call(name, args) {
  const result = await client.callTool({ name, arguments: args });
  const [first] = /** @type {{text: string}[]} */ (result.content);
  assert(!result.isError, first.text);
  return first.text;
}

const found = await call("find_files_by_extension", { path: ".", extension: "go", excludePatterns: ["**/*_test.go"], maxResults: 60 });
const paths = found.split("\n");
assert.equal(paths.length, 60);

for (const [index, path] of paths.entries()) {
  const rows = (await call("read_file", { path })).split("\n").map((row) => row.split(/\t(.*)/s));
  const [number, clause] = rows.find(([, line]) => line.startsWith("package ")) ?? assert.fail(`${path} has no package clause`);
  const raw = JSON.parse(await call("workspace_read_text", { relative_path: path, max_bytes: 20 }));
  assert(raw.content.startsWith(rows[0][1].slice(0, 20)));

  const [line, marked] = [Number(number), `// Édité: ${index}\n${clause}`];
  if (index % 2 === 0) {
    process.stdout.write(await call("edit_file", { path, edits: [{ oldText: clause, newText: marked, line }] }));
  } else {
    process.stdout.write(JSON.parse(await call("multiedit", { filepath: path, edits: [{ old: clause, new: marked, line }] })).diff);
  }
}
await client.close();
