// Written by `rtk init -g --opencode`. It holds no rules: `rtk rewrite` decides.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import type { Plugin } from "@opencode-ai/plugin";
import type { BothVersions, Context, Rule, ToolCall } from "./version2.d.ts";

const TIMEOUT_MS = 3000;
const SHELL_TOOLS = ["bash", "shell"];
/** What a rewrite puts before a program. */
const PREFIX = /(?<=^|\s)rtk (bypass )?/;

type Scope = { permission?: string | Record<string, unknown> };
type Settings = Scope & { agent?: Record<string, Scope | undefined> };
type Answer = { code: unknown; stdout: string; stderr: string };

let missing = false;

async function rtk(args: string[], cwd: string, variables: Record<string, string> = {}): Promise<Answer> {
  const options = { cwd, env: { ...process.env, ...variables }, timeout: TIMEOUT_MS };
  const answer = await new Promise<Answer>((resolve) => {
    execFile("rtk", args, { ...options, killSignal: "SIGKILL" }, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, stderr }),
    );
  }).catch((error) => ({ code: error?.code, stdout: "", stderr: "" }));
  // A folder that is gone gives the same code.
  if (answer.code === "ENOENT" && !missing && existsSync(cwd)) {
    missing = true;
    console.warn("[rtk] rtk is not on PATH, so commands run unchanged");
  }
  return answer;
}

/** The text to run, where it differs. Throws the reason of a refusal. `rules` are OpenCode's, weakest first. */
async function rewrite(command: unknown, cwd: string, rules: unknown[]): Promise<string | undefined> {
  if (missing || typeof command !== "string" || command.startsWith("-")) return;
  const { code, stdout, stderr } = await rtk(["rewrite", command], cwd, {
    RTK_REWRITE_HOST: "opencode",
    RTK_REWRITE_RULES: JSON.stringify(rules),
  });
  const note = parse(stderr.trim().split("\n").at(-1));
  if (typeof note?.deny === "string") throw new Error(note.deny);
  if ((code === 0 || code === 3) && stdout.trim() && stdout !== command) return stdout;
}

const server: Plugin = async ({ directory }) => {
  let settings: Settings = {};
  const agents = new Map<string, string>();

  await rtk(["--version"], directory);
  if (missing) return {};

  return {
    // OpenCode checks its rules on the rewritten text, so `git log *` needs an `rtk git log *` beside it.
    config: async (config) => {
      settings = config as Settings;
      for (const scope of [settings, ...Object.values(settings.agent ?? {})]) {
        const permission = scope?.permission;
        if (typeof permission !== "object" || typeof permission?.bash !== "object") continue;
        const { code, stdout } = await rtk(
          ["hook", "opencode", "--twins", JSON.stringify(permission.bash)],
          directory,
        );
        if (code === 0) permission.bash = parse(stdout)?.rules ?? permission.bash;
      }
    },

    "chat.params": async ({ sessionID, agent }) => {
      // The agent that names a session runs beside the one that works in it.
      if (agent !== "title") agents.set(sessionID, agent);
    },

    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      if (!SHELL_TOOLS.includes(String(tool).toLowerCase())) return;
      const agent = settings.agent?.[agents.get(sessionID) ?? ""];
      const rewritten = await rewrite(args?.command, directory, [settings.permission, agent?.permission]);
      if (rewritten) args.command = rewritten;
    },
  };
};

async function setup({ agent, session, tool, permission, location }: Context): Promise<void> {
  const changed = new Set<string>();

  async function rulesFor({ agent: agentID, sessionID }: ToolCall): Promise<unknown[]> {
    const [{ data }, own] = await Promise.all([agent.get({ agentID }), session.get({ sessionID })]);
    const rules = [...data.permissions, ...(own.permissions ?? [])];
    // Version 2.0 takes no question about the text as typed, so there only rtk's rules lead to a rewrite.
    const isSure = (rule: Rule) => rule.effect !== "allow" || "assert" in permission;
    return rules.filter(isSure).flatMap(asInVersion1);
  }

  await tool.hook("execute.before", async (call) => {
    if (!SHELL_TOOLS.includes(call.tool)) return;
    // Where no rule matches, OpenCode asks.
    const rules = ["ask", ...(await rulesFor(call).catch(() => []))];
    const command = await rewrite(call.input?.command, location.directory, rules);
    if (!command) return;
    call.input = { ...call.input, command };
    changed.add(`${call.sessionID} ${call.id}`);
  });
  await tool.hook("execute.after", (call) => void changed.delete(`${call.sessionID} ${call.id}`));

  // Policies and other plugins are in no list of rules, so they are asked about the commands as typed.
  await permission.hook("evaluate", async (question) => {
    const { sessionID, agent, action, resources, source, effect } = question;
    if (action !== "shell" || effect === "deny" || !changed.delete(`${sessionID} ${source?.id}`)) return;
    const typed = resources.filter((it) => PREFIX.test(it)).map((it) => it.replace(PREFIX, ""));
    if (typed.length === 0 || !permission.assert) return;
    await permission.assert({ sessionID, agent, action, resources: typed, source }).catch((error) => {
      Object.assign(question, {
        effect: "deny",
        message: error?.message || "The user declined this command.",
      });
    });
  });
}

export default { id: "rtk.rewrite", server, setup } satisfies BothVersions;

/** rtk reads rules in the form of 1.x, where the tool is `bash`. */
function asInVersion1({ action, resource, effect }: Rule): object[] {
  return path.matchesGlob("shell", action) ? [{ bash: { [resource]: effect } }] : [];
}

function parse(text = ""): Record<string, unknown> | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
