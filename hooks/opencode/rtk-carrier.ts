// Written by rtk. Has bash and zsh read rtk's scripts before each of the model's commands,
// and has the command's text checked against rtk's rules.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import type { Plugin } from "@opencode-ai/plugin";

const CARRIER: Record<string, string> = { BASH_ENV: "@OWN_BASH_ENV@", ZDOTDIR: "@FOLDER@" };
const RTK = "@BINARY@";
const TIMEOUT_MS = 30_000;

export const RtkCarrier: Plugin = async ({ directory }) => {
  // A person's `!command` and terminals ask for variables too, but pass no tool hook.
  const toolCalls = new Set<string | undefined>();
  return {
    "tool.execute.before": async ({ tool, callID }, { args }) => {
      if (tool === "bash") {
        const call = { tool_name: tool, tool_input: args, cwd: directory, can_prompt: false };
        const answer = await check(call).catch(() => undefined);
        if (answer?.decision === "deny") throw new Error(answer.reason);
      }
      toolCalls.add(callID);
    },
    "shell.env": async ({ callID, cwd }, { env }) => {
      if (!toolCalls.delete(callID) || !existsSync(`${CARRIER.ZDOTDIR}/.zshenv`)) return;
      if (process.platform === "win32") return linkAndStamp(env, cwd);
      for (const [name, value] of Object.entries(CARRIER)) {
        const own = env[name] ?? process.env[name] ?? "";
        if (!own.includes("/rtk-carrier")) env[`RTK_${name}`] = own;
        env[name] = value;
      }
    },
  };
};

/** PowerShell and cmd read none of rtk's scripts. There, a pipe tells that OpenCode made it. */
async function linkAndStamp(env: Record<string, string>, cwd: string): Promise<void> {
  const path = await new Promise<string>((resolve) => {
    const options = { cwd, env: { ...process.env, ...env }, timeout: TIMEOUT_MS, windowsHide: true };
    execFile(RTK, ["shell", "links"], options, (error, out) => resolve(error ? "" : out));
  }).catch(() => "");
  if (path) env[Object.keys(process.env).find((name) => /^path$/i.test(name)) ?? "PATH"] = path;
  env.RTK_STAMP = `pipes:${process.pid}`;
}

async function check(call: object): Promise<{ decision?: string; reason?: string }> {
  const printed = await new Promise<string>((resolve) => {
    const words = ["shim", "check", "opencode"];
    const child = execFile(RTK, words, { timeout: TIMEOUT_MS, windowsHide: true }, (_, out) => resolve(out));
    child.stdin?.on("error", () => {}).end(JSON.stringify(call));
  });
  return JSON.parse(printed);
}
