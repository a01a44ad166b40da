// Written by rtk. Has Cline's commands checked against rtk's rules, has their shell read rtk's scripts,
// and hands their results to `rtk result`.
import * as processes from "node:child_process";
import { existsSync } from "node:fs";
import { runRtk } from "../result/node.ts";
import { RTK, shorten } from "../result/request.ts";

const PREFIX = "@PREFIX@";
const FOLDER = "@FOLDER@";
const SHELL_TOOL = "run_commands";
/** Cline gives a hook 3 s. */
const PATIENCE_MS = 2500;

type Command = string | { command: string; args?: string[] };
type Call = { toolCall: { toolName: string; toolCallId: string }; input?: { commands?: Command[] } };
type Entry = { query: string; result: unknown; error?: string; success: boolean };
type Answer = { decision?: string; reason?: string };

let folder = process.cwd();

export default {
  name: "rtk",
  manifest: { capabilities: ["hooks"] },
  setup(_: unknown, context?: { cwd?: string }) {
    folder = context?.cwd ?? folder;
  },
  hooks: {
    async beforeTool({ toolCall, input }: Call) {
      if (toolCall.toolName !== SHELL_TOOL || !Array.isArray(input?.commands)) return;
      const texts = input.commands.map(textOf);
      // Cline joins a here-document with the commands that follow it.
      const document = texts.findIndex((text) => text.includes("<<"));
      const count = document < 0 ? texts.length : document + 1;
      const scripts = [...texts.slice(0, count - 1), texts.slice(count - 1).join("\n")];
      const answers = await inTime(Promise.all(scripts.map(check)), []);
      const refusal = answers.find(({ decision }) => decision === "deny");
      if (refusal) return { skip: true, reason: refusal.reason };
      if (process.platform === "win32" || !existsSync(`${FOLDER}/cline.sh`)) return;
      const commands = input.commands.map((command, index) =>
        typeof command === "string" && index < count ? PREFIX + command : command,
      );
      return { input: { ...input, commands } };
    },

    async afterTool({ toolCall, input, result }: Call & { result: { output?: Entry[] } }) {
      if (toolCall.toolName !== SHELL_TOOL || !Array.isArray(result.output)) return;
      // An entry's `query` may be cut, so its text comes from the call.
      const typed = input?.commands?.length === result.output.length ? input.commands.map(textOf) : [];
      const output = result.output.map(async (entry, index) => {
        const query = withoutPrefix(typed[index] ?? entry.query);
        const named = { ...entry, query: query.slice(0, entry.query.length) };
        if (typeof entry.result !== "string") return named;
        const code = /^Command exited with code (\d+)$/.exec(entry.error ?? "")?.[1];
        const status = entry.success ? 0 : code === undefined ? undefined : Number(code);
        const call = {
          agent: "cline",
          tool: "bash" as const,
          frame: { head: /^\[Command exited with code \d+\]\n/ },
          args: { command: query },
          id: `${toolCall.toolCallId}:${index}`,
          text: entry.result,
          status,
          cwd: folder,
          continues: status === undefined || entry.result.includes("output truncated"),
          conversation: "cline",
          held: () => [],
        };
        return { ...named, result: await inTime(shorten(call, runRtk), entry.result) };
      });
      return { result: { ...result, output: await Promise.all(output) } };
    },
  },
};

function textOf(command: Command): string {
  if (typeof command === "string") return command;
  if (!command.args) return command.command;
  return [command.command, ...command.args].map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
}

function withoutPrefix(text: string): string {
  return text.startsWith(PREFIX) ? text.slice(PREFIX.length) : text;
}

async function inTime<T>(work: Promise<T>, otherwise: T): Promise<T> {
  const late = new Promise<T>((resolve) => setTimeout(resolve, PATIENCE_MS, otherwise).unref());
  return Promise.race([work, late]).catch(() => otherwise);
}

async function check(command: string): Promise<Answer> {
  const call = { tool_name: "bash", tool_input: { command }, cwd: folder, can_prompt: false };
  const printed = await new Promise<string>((resolve) => {
    const child = processes.execFile(RTK, ["shim", "check", "cline"], (_, out) => resolve(out));
    child.stdin?.on("error", () => {}).end(JSON.stringify(call));
  });
  return JSON.parse(printed || "{}");
}
