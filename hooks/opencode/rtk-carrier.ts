// Written by rtk. Has bash and zsh read rtk's scripts before each of the model's commands,
// and has the command's text checked against rtk's rules.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import type { Plugin } from "@opencode-ai/plugin";
import type { BothVersions, Context, ToolCall } from "./version2.d.ts";

const CARRIER: Record<string, string> = { BASH_ENV: "@OWN_BASH_ENV@", ZDOTDIR: "@FOLDER@" };
const RTK = "@BINARY@";
const TIMEOUT_MS = 30_000;

const server: Plugin = async ({ directory }) => {
  // A person's `!command` and terminals ask for variables too, but pass no tool hook.
  const toolCalls = new Set<string | undefined>();
  return {
    "tool.execute.before": async ({ tool, callID }, { args }) => {
      if (tool === "bash") await enforceRules(args, directory);
      toolCalls.add(callID);
    },
    "shell.env": async ({ callID, cwd }, { env }) => {
      if (toolCalls.delete(callID)) await addLinks(env, { ...process.env, ...env }, cwd);
    },
  };
};

async function setup({ tool, shell, permission, location }: Context): Promise<void> {
  // A new shell names no call, so the model's is told from a person's by its text.
  const starting = new Map<string, ToolCall>();
  await tool.hook("execute.before", async (call) => {
    if (!["shell", "bash"].includes(call.tool)) return;
    // rtk's own `shell` tool applies the rules in the folder where its shell is.
    if ((await tool.list()).some(({ name, input }) => name === "shell" && input.properties?.reset)) return;
    await enforceRules(call.input, location.directory);
    starting.set(`${call.sessionID} ${call.id}`, call);
  });
  await tool.hook("execute.after", (call) => void starting.delete(`${call.sessionID} ${call.id}`));
  // The command of a schedule passes no tool hook, and its shell no hook at all.
  await permission.hook("evaluate", async (question) => {
    if (question.action !== "shell" || !question.metadata?.run) return;
    await enforceRules({ command: question.metadata.run }, location.directory).catch(({ message }) =>
      Object.assign(question, { effect: "deny", message }),
    );
  });
  await shell.hook("create.before", async ({ command, cwd, env }) => {
    const [key] = [...starting].find(([, call]) => command.includes(String(call.input?.command))) ?? [];
    if (!key) return;
    starting.delete(key);
    env.OPENCODE_PID = String(process.pid);
    await addLinks(env, env, cwd);
  });
}

export default { id: "rtk.links", server, setup } satisfies BothVersions;

async function enforceRules(args: ToolCall["input"], directory: string): Promise<void> {
  const cwd = path.resolve(directory, String(args?.workdir ?? ""));
  const answer = await check({ tool_name: "bash", tool_input: args, cwd, can_prompt: false }).catch(
    () => undefined,
  );
  if (answer?.decision === "deny") throw new Error(answer.reason);
}

/** `usual` holds the variables that the command would get without rtk. */
async function addLinks(env: Record<string, string>, usual: NodeJS.ProcessEnv, cwd: string): Promise<void> {
  if (!existsSync(`${CARRIER.ZDOTDIR}/.zshenv`)) return;
  if (process.platform === "win32") return linkAndStamp(env, cwd);
  for (const [name, value] of Object.entries(CARRIER)) {
    const own = usual[name] ?? "";
    if (!own.includes("/rtk-carrier")) env[`RTK_${name}`] = own;
    env[name] = value;
  }
}

/** PowerShell and cmd read none of rtk's scripts. There, a pipe tells that OpenCode made it. */
async function linkAndStamp(env: Record<string, string>, cwd: string): Promise<void> {
  const linked = await new Promise<string>((resolve) => {
    const options = { cwd, env: { ...process.env, ...env }, timeout: TIMEOUT_MS, windowsHide: true };
    execFile(RTK, ["shell", "links"], options, (error, out) => resolve(error ? "" : out));
  }).catch(() => "");
  if (linked) env[Object.keys(process.env).find((name) => /^path$/i.test(name)) ?? "PATH"] = linked;
  env.RTK_STAMP = `pipes:${process.pid}`;
  env.RTK_FOLDER = cwd;
}

async function check(call: object): Promise<{ decision?: string; reason?: string }> {
  const printed = await new Promise<string>((resolve) => {
    const words = ["shim", "check", "opencode"];
    const child = execFile(RTK, words, { timeout: TIMEOUT_MS, windowsHide: true }, (_, out) => resolve(out));
    child.stdin?.on("error", () => {}).end(JSON.stringify(call));
  });
  return JSON.parse(printed);
}
