// Written by rtk. Hands the results of OpenCode's shell, read and search tools to `rtk result`.
import { resolve } from "node:path";
import type { Hooks, Plugin } from "@opencode-ai/plugin";
import { runRtk } from "../result/node.ts";
import { type Frame, type Held, shorten, type ToolKind } from "../result/request.ts";

const SEARCH: Frame = { head: /^Found \d+ matches.*\n/, tail: /\n{1,2}\((Results |Some paths )/ };
const FRAMES: Record<ToolKind, Frame> = {
  bash: { head: /^\.\.\.output truncated\.\.\.\n\n.*\n\n/, tail: /\n\n<(shell|bash)_metadata>\n/ },
  read: { head: /^<path>.*\n<type>file<\/type>\n<content>\n/, tail: /\n\n\(.*\)\n<\/content>/ },
  grep: SEARCH,
  glob: SEARCH,
};

type Context = Parameters<NonNullable<Hooks["experimental.chat.messages.transform"]>>[1];

export const RtkResult: Plugin = async ({ directory }) => {
  // Each session's last request. It is read later, when other plugins have pruned it too.
  const contexts = new Map<string, Context>();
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

function resultsIn(context?: Context): Held[] {
  const parts = context?.messages.flatMap((message) => message.parts) ?? [];
  return parts.flatMap((part) => {
    if (part.type !== "tool" || part.state.status !== "completed") return [];
    return [{ id: part.callID, text: part.state.time.compacted ? "" : part.state.output }];
  });
}
