// Written by rtk. Hands the results of OpenCode's shell, read and search tools to `rtk result`.
import { resolve } from "node:path";
import type { Hooks, Plugin } from "@opencode-ai/plugin";
import { runRtk } from "../result/node.ts";
import { type Frame, type Held, shorten, type ToolKind } from "../result/request.ts";
import type { BothVersions, Context, ModelRequest, Part } from "./version2.d.ts";

const SEARCH: Frame = { head: /^Found \d+ matches.*\n/, tail: /\n{1,2}\((Results |Some paths )/ };
const FRAMES: Record<ToolKind, Frame> = {
  bash: { head: /^\.\.\.output truncated\.\.\.\n\n.*\n\n/, tail: /\n\n<(shell|bash)_metadata>\n/ },
  read: { head: /^<path>.*\n<type>file<\/type>\n<content>\n/, tail: /\n\n\(.*\)\n<\/content>/ },
  grep: SEARCH,
  glob: SEARCH,
};
const TOOLS_OF_VERSION_2 = new Map<string, [ToolKind, Frame]>([
  [
    "shell",
    ["bash", { tail: /\n(\[showing lines \d+-\d+ of \d+; .*|Command exceeded timeout of .*)(\n.*)?$/ }],
  ],
  ["read", ["read", { head: /^Read file .*, lines \d+-\d+\n/, tail: /\n\[Output truncated\. .*$/ }]],
  ["grep", ["grep", SEARCH]],
  ["glob", ["glob", SEARCH]],
]);

type Messages = Parameters<NonNullable<Hooks["experimental.chat.messages.transform"]>>[1];

const server: Plugin = async ({ directory }) => {
  // Each session's last request. It is read later, when other plugins have pruned it too.
  const contexts = new Map<string, Messages>();
  return {
    "experimental.chat.messages.transform": async (_, context) => {
      const session = context.messages.at(-1)?.info.sessionID;
      if (session) contexts.set(session, context);
    },

    event: async ({ event }) => {
      if (event.type === "session.idle") contexts.delete(event.properties.sessionID);
    },

    "tool.execute.after": async ({ tool, sessionID, callID, args }, result) => {
      if (!Object.hasOwn(FRAMES, tool) || typeof result?.output !== "string") return;
      const { exit, truncated } = result.metadata ?? {};
      const call = {
        agent: "opencode",
        tool: tool as ToolKind,
        frame: FRAMES[tool as ToolKind],
        args: args ?? {},
        id: callID,
        text: result.output,
        status: exit ?? undefined,
        cwd: resolve(directory, String(args?.workdir ?? "")),
        continues: Boolean(truncated) || exit === null,
        conversation: `opencode ${sessionID}`,
        held: () => resultsIn(contexts.get(sessionID)),
      };
      result.output = await shorten(call, runRtk);
    },
  };
};

function resultsIn(context?: Messages): Held[] {
  const parts = context?.messages.flatMap((message) => message.parts) ?? [];
  return parts.flatMap((part) => {
    if (part.type !== "tool" || part.state.status !== "completed") return [];
    return [{ id: part.callID, text: part.state.time.compacted ? "" : part.state.output }];
  });
}

async function setup({ session, tool, location }: Context): Promise<void> {
  const requests = new Map<string, ModelRequest>();
  await session.hook("context", (request) => void requests.set(request.sessionID, request));
  await session.hook("experimental.idle", ({ sessionID }) => void requests.delete(sessionID));

  await tool.hook("execute.after", async (event) => {
    const { sessionID, id, input: args = {}, result } = event;
    const [kind, frame] = TOOLS_OF_VERSION_2.get(event.tool) ?? [];
    const [first, ...notes] = partsOf(result?.content);
    if (!kind || !frame || first?.text === undefined) return;
    const { status, exit, truncated } = result?.metadata ?? {};
    // A command that went to the background has no output yet, and rtk's own `shell` tool has no status.
    if (kind === "bash" && status !== "completed") return;
    const call = {
      agent: "opencode",
      tool: kind,
      frame,
      args,
      id,
      text: first.text,
      status: typeof exit === "number" ? exit : undefined,
      cwd: resolve(location.directory, String(args.workdir ?? "")),
      continues: Boolean(truncated) || (kind === "bash" && exit === undefined),
      conversation: `opencode ${sessionID}`,
      held: () => resultsSent(requests.get(sessionID)),
    };
    event.result = { ...result, content: [{ ...first, text: await shorten(call, runRtk) }, ...notes] };
  });
}

function resultsSent(request?: ModelRequest): Held[] {
  const parts = request?.messages.flatMap((message) => message.content) ?? [];
  return parts.flatMap(({ type, id, result }) => {
    const texts = partsOf(result?.value).map((part) => part.text);
    return type === "tool-result" && id ? [{ id, text: texts.join("\n") }] : [];
  });
}

function partsOf(content: unknown): Part[] {
  return typeof content === "string"
    ? [{ type: "text", text: content }]
    : Array.isArray(content)
      ? content
      : [];
}

export default { id: "rtk.results", server, setup } satisfies BothVersions;
