// Written by rtk. Has each command's text checked against rtk's rules, and never changes it.
import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

const CARRIER: Record<string, string> = { BASH_ENV: "@OWN_BASH_ENV@", ZDOTDIR: "@FOLDER@" };
const RTK = "@BINARY@";
const TIMEOUT_MS = 30_000;

type ToolCall = { toolName: string; input?: unknown };
type Context = {
  cwd?: string;
  hasUI?: boolean;
  ui: { confirm(title: string, text: string): Promise<boolean> };
};
type Block = { block: true; reason: string };
type Pi = {
  on(event: "tool_call", handler: (call: ToolCall, context?: Context) => Promise<Block | undefined>): void;
};
type Answer = { decision?: "ask" | "deny"; reason: string };

export default function (pi: Pi) {
  pi.on("tool_call", async ({ toolName, input }, context) => {
    if (toolName !== "bash") return;
    if (hasOwnPrefix(context?.cwd ?? ".")) exportScripts();
    const call = { tool_name: toolName, tool_input: input, cwd: context?.cwd, can_prompt: !!context?.hasUI };
    // Pi blocks the call when a handler throws.
    const answer = await check(call).catch(() => undefined);
    if (answer?.decision === "deny") return { block: true, reason: answer.reason };
    if (answer?.decision !== "ask") return;
    const { command } = input as { command: string };
    if (await context?.ui.confirm("Run this command?", `${command}\n\n${answer.reason}`)) return;
    return { block: true, reason: "The user declined this command." };
  });
}

/** A project's `shellCommandPrefix` replaces the user's, which has rtk's line. */
function hasOwnPrefix(project: string): boolean {
  try {
    return readFileSync(join(project, ".pi/settings.json"), "utf8").includes('"shellCommandPrefix"');
  } catch {
    return false;
  }
}

function exportScripts(): void {
  if (!existsSync(`${CARRIER.ZDOTDIR}/.zshenv`)) return;
  for (const [name, value] of Object.entries(CARRIER)) {
    const own = process.env[name] ?? "";
    if (!own.includes("/rtk-carrier")) process.env[`RTK_${name}`] = own;
    process.env[name] = value;
  }
}

async function check(call: object): Promise<Answer> {
  const printed = await new Promise<string>((resolve) => {
    const child = execFile(RTK, ["shim", "check", "pi"], { timeout: TIMEOUT_MS }, (_, out) => resolve(out));
    child.stdin?.on("error", () => {}).end(JSON.stringify(call));
  });
  return JSON.parse(printed);
}
