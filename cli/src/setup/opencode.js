// CyberBoar's plugin for opencode. `cyberboar apply` writes this file, and replaces it whole.
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";

/** @type {{hook: string[], brief?: string[], inProject: boolean, timeoutMs: number}} */
const SETTINGS = {};

/**
 * Never rejects: a failure to start is an error like any other.
 * @param {string[]} words
 * @param {string} input
 * @returns {Promise<{error: unknown, out: string, err: string}>}
 */
const run = ([program, ...args], input) =>
  new Promise((done) => {
    try {
      // A project's policy is named from the project's root, two directories above this file.
      const cwd = SETTINGS.inProject ? fileURLToPath(new URL("../..", import.meta.url)) : "/";
      const limits = { cwd, timeout: SETTINGS.timeoutMs, killSignal: "SIGKILL" };
      const child = execFile(program, args, limits, (error, out, err) => done({ error, out, err }));
      child.stdin?.on("error", () => {}).end(input);
    } catch (error) {
      done({ error, out: "", err: "" });
    }
  });

// opencode drops a plugin, and says nothing, if it exports anything but functions or throws while it starts.
export const CyberBoar = async (/** @type {{directory: string, worktree: string}} */ { directory, worktree }) => {
  /** @type {{shell?: string, mcp?: object}} */
  let config = {};
  /** @type {ReturnType<typeof run> | undefined} */
  let briefing;
  return {
    config: async (/** @type {typeof config} */ merged) => {
      config = merged ?? {};
    },
    "tool.execute.before": async (/** @type {object} */ call, /** @type {{args: unknown}} */ { args }) => {
      const mcpServers = Object.keys(config.mcp ?? {});
      const input = { ...call, args, directory, worktree, shell: config.shell ?? "", mcpServers };
      const { error, out, err } = await run(SETTINGS.hook, JSON.stringify(input));
      // Only a throw stops the tool, so all but the exact word of no objection ends in one.
      if (error || out?.trim() !== '{"decision":"none"}') {
        throw new Error(err?.trim() || `cyberboar: the call is blocked because ${SETTINGS.hook[0]} gave no answer`);
      }
    },
    "experimental.chat.system.transform": async (/** @type {object} */ _, /** @type {{system: string[]}} */ { system }) => {
      if (!SETTINGS.brief) return;
      const { error, out } = await (briefing ??= run(SETTINGS.brief, ""));
      if (!error && out) system.push(out);
    },
  };
};
