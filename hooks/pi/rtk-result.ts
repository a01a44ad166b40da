// Written by rtk. Hands the results of Pi's shell, read and search tools to `rtk result`.
import { runRtk } from "../result/node.ts";
import { type Frame, type Held, shorten, type ToolKind } from "../result/request.ts";

const NOTE: Frame = { tail: /\n\n\[.*\]$/ };
const CUT = "\n\n\\[Showing .*\\]";
const STATUS = "\n\nCommand (exited with code \\d+|timed out .*|aborted)";
const TOOLS: Record<string, [ToolKind, Frame] | undefined> = {
  bash: ["bash", { tail: new RegExp(`(${CUT}(${STATUS})?|${STATUS})$`) }],
  read: ["read", NOTE],
  grep: ["grep", NOTE],
  find: ["glob", NOTE],
};

type Block = { type: string; text?: string };
type Message = { toolCallId?: string; content?: string | Block[] };
type PiResult = {
  toolName: string;
  toolCallId: string;
  input: Record<string, unknown>;
  content: Block[];
  isError?: boolean;
};
type Context = { cwd?: string; sessionManager: { getSessionId(): string } };
type Pi = {
  on(event: "context", handler: (request: { messages: Message[] }) => void): void;
  on(
    event: "tool_result",
    handler: (result: PiResult, context: Context) => Promise<{ content: Block[] } | undefined>,
  ): void;
};

/** The user and the project may each have a copy of this file. */
const shared = globalThis as { rtkSeenCalls?: WeakSet<object> };
shared.rtkSeenCalls ??= new WeakSet();
const seen = shared.rtkSeenCalls;

export default function (pi: Pi) {
  let messages: Message[] = [];
  pi.on("context", (request) => {
    messages = request.messages;
  });

  pi.on("tool_result", async ({ toolName, toolCallId, input, content, isError }, context) => {
    const [tool, frame] = TOOLS[toolName] ?? [];
    const text = content.length === 1 ? content[0]?.text : undefined;
    if (!tool || !frame || text === undefined || seen.has(input) || (isError && tool !== "bash")) return;
    seen.add(input);
    const failure = /\n\nCommand exited with code (\d+)$/.exec(text)?.[1];
    const status = isError ? (failure === undefined ? undefined : Number(failure)) : 0;
    const call = {
      agent: "pi",
      tool,
      frame,
      args: input,
      id: toolCallId,
      text,
      status,
      cwd: context.cwd,
      continues: status === undefined || new RegExp(CUT).test(text),
      conversation: `pi ${context.sessionManager.getSessionId()}`,
      held: () => resultsIn(messages),
    };
    return { content: [{ type: "text", text: await shorten(call, runRtk) }] };
  });
}

function resultsIn(messages: Message[]): Held[] {
  return messages.flatMap(({ toolCallId: id, content }) =>
    id && Array.isArray(content) ? [{ id, text: content.map((block) => block.text).join("\n") }] : [],
  );
}
