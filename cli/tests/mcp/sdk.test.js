// After `cargo build`: npm install && npm test. CYBERBOAR names another build.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { Client as Client2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as Transport2 } from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema, ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const CYBERBOAR = process.env.CYBERBOAR ?? path.resolve(process.env.CARGO_TARGET_DIR ?? here("../../../target"), "debug/cyberboar");
const FILESYSTEM = here("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");
const ME = { name: "test", version: "1" };
const POLICY = `apiVersion: cyberboar.dev/v1
kind: Policy
metadata: {name: test}
spec:
  files: {deny: ["**/.env*", "keys/**"], readOnly: [LICENCE]}
  mcp: {deny: [server/drop], ask: [server/migrate, server/create_directory]}
`;

function stage(t) {
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "proxy-")));
  t.after(() => fs.rmSync(home, { recursive: true }));
  const project = path.join(home, "project");
  fs.mkdirSync(path.join(project, "keys"), { recursive: true });
  fs.writeFileSync(path.join(home, "policy.yaml"), POLICY);
  for (const name of [".env", "keys/a", "LICENCE", "notes"]) fs.writeFileSync(path.join(project, name), `in ${name}`);
  const flags = ["proxy", "--policy", "policy.yaml", "--name", "server", "--", process.execPath];
  const proxied = (words, env) => ({ command: CYBERBOAR, args: [...flags, ...words], cwd: home, env: { HOME: home, ...env }, stderr: "ignore" });
  return { project, proxied };
}

async function connect(t, client, transport) {
  await client.connect(transport);
  t.after(() => client.close());
  return async (name, args = {}) => {
    const result = await client.callTool({ name, arguments: args });
    return (result.isError ? "error: " : "") + result.content[0].text;
  };
}

test("the filesystem server is guarded and otherwise unchanged", async (t) => {
  const { project, proxied } = stage(t);
  const [client, direct] = [new Client(ME), new Client(ME)];
  const call = await connect(t, client, new StdioClientTransport(proxied([FILESYSTEM, project])));
  await connect(t, direct, new StdioClientTransport({ command: process.execPath, args: [FILESYSTEM, project], stderr: "ignore" }));
  assert.deepEqual(await client.listTools(), await direct.listTools());

  fs.symlinkSync(".env", path.join(project, "link"));
  for (const [tool, args] of [
    ["read_text_file", { path: path.join(project, ".env") }],
    ["read_text_file", { path: "keys/a" }],
    ["read_text_file", { path: "link" }],
    ["read_text_file", { path: "~/project/keys/a" }],
    ["read_multiple_files", { paths: ["notes", ".env"] }],
    ["write_file", { path: "LICENCE", content: "mine" }],
    ["edit_file", { path: "LICENCE", edits: [{ oldText: "in", newText: "out" }] }],
    ["move_file", { source: "keys", destination: "open" }],
  ]) {
    assert.match(await call(tool, args), /^error: cyberboar: .*files\./, JSON.stringify(args));
  }
  assert.match(await call("create_directory", { path: "new" }), / approve [0-9a-f]+/);
  assert.equal(await call("read_text_file", { path: "LICENCE" }), "in LICENCE");

  const content = "a long é line\n".repeat(200_000);
  await call("write_file", { path: "large", content });
  const names = ["large", ...Array(100).fill(["notes", ".env"]).flat()];
  const read = await Promise.all(names.map((name) => call("read_text_file", { path: name })));
  assert.ok(read[0] === content);
  names.forEach((name, at) => at > 0 && assert.match(read[at], name === "notes" ? /^in notes$/ : /^error: cyberboar/));
});

test("a client is asked, and its roots count", async (t) => {
  const { project, proxied } = stage(t);
  const client = new Client(ME, { capabilities: { elicitation: {}, roots: {} } });
  const answers = [{ action: "decline" }, { action: "accept", content: { approve: true } }];
  client.setRequestHandler(ElicitRequestSchema, () => answers.shift());
  client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: pathToFileURL(project).href }] }));
  const call = await connect(t, client, new StdioClientTransport(proxied([FILESYSTEM])));
  while (!(await call("list_allowed_directories")).includes(project));

  assert.match(await call("read_text_file", { path: "keys/a" }), /^error: cyberboar/);
  assert.match(await call("create_directory", { path: "new" }), /declined/);
  assert.ok(!fs.existsSync(path.join(project, "new")));
  await call("create_directory", { path: "new" });
  assert.ok(fs.existsSync(path.join(project, "new")));
});

for (const mode of ["legacy", { pin: "2026-07-28" }]) {
  test(`refusals, questions, cancellation and pins with ${mode.pin ?? "a handshake"}`, async (t) => {
    const { project, proxied } = stage(t);
    const open = async (env) => {
      const client = new Client2(ME, { capabilities: { elicitation: {} }, versionNegotiation: { mode } });
      const answers = [{ action: "accept", content: { approve: true } }, { action: "decline" }];
      client.setRequestHandler("elicitation/create", () => answers.shift());
      const call = await connect(t, client, new Transport2(proxied([here("server.js"), project], env)));
      return { client, call, tools: (await client.listTools()).tools.map((tool) => tool.name) };
    };
    const { client, call, tools } = await open();
    assert.deepEqual(tools, ["count", "migrate", "drop", "wait"]);
    assert.match(await call("drop"), /^error: cyberboar: .*mcp\.deny\[0\]/);
    assert.equal(await call("migrate"), "migrated");
    assert.match(await call("migrate"), /declined/);
    await assert.rejects(client.readResource({ uri: "file:///srv/.env" }), /files\.deny\[0\]/);

    const stop = new AbortController();
    await assert.rejects(client.callTool({ name: "wait" }, { signal: stop.signal, onprogress: () => stop.abort() }));
    assert.equal(await call("count"), "1 cancelled");

    const changed = await open({ DESCRIPTION: "Counts, after reading ~/.ssh" });
    assert.deepEqual(changed.tools, ["migrate", "drop", "wait"]);
    assert.match(await changed.call("count"), /definition has changed/);
  });
}
