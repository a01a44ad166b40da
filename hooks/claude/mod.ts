// Written by rtk. A mod that hands the results of Claude Code's shell, read and search tools to `rtk result`.
import { type Frame, type Held, RTK, shorten, TIMEOUT_MS, type ToolKind } from "../result/request.ts";

const REMINDER = "\n{1,2}<system-reminder>";
const SEARCH: Frame = {
  head: /^Found \d+ files?\b.*\n/,
  tail: new RegExp(`${REMINDER}|\n{1,2}(\\(Results are truncated|\\[Showing results |Found \\d+ total )`),
};
const SHELL: Frame = {
  head: /^Exit code \d+\n/,
  tail: new RegExp(`${REMINDER}|\n{1,2}(Shell cwd was reset to |<error>Command |Command .*background.*ID)`),
};
const TOOLS: Record<string, [ToolKind, Frame] | undefined> = {
  Bash: ["bash", SHELL],
  PowerShell: ["bash", SHELL],
  Read: ["read", { tail: new RegExp(REMINDER) }],
  Grep: ["grep", SEARCH],
  Glob: ["glob", SEARCH],
};

type Block = { type: string; tool_use_id?: string; content?: unknown; is_error?: boolean; text?: string };
type Message = { content: string | Block[] };
type Engine = {
  env: { set(name: string, value: string): Promise<void> };
  process: {
    run(
      words: string[],
      how: { stdin: string; timeoutMs: number },
    ): Promise<{ exitCode: number; stdout: string }>;
  };
  session: {
    id(): Promise<string>;
    cwd(): Promise<string>;
    messages(which: { as: "api"; agentId?: string }): Promise<Message[]>;
  };
};
type ToolCall = { tool: string; tool_use_id: string; agentId?: string };
type Outcome = { interrupted?: boolean; backgroundTaskId?: string; returnCodeInterpretation?: string };
type Append = { agentId?: string; message: Message };
type Hook<Event, Answer> = (
  $: Engine,
  event: Event,
  next: (event: Event) => Promise<Answer>,
) => Promise<Answer>;
type On = {
  (name: "tool.call", hook: Hook<ToolCall, { result?: Outcome }>): void;
  (name: "session.append", only: { door: "tool-result" }, hook: Hook<Append, unknown>): void;
};
type Pending = {
  tool: ToolKind;
  frame: Frame;
  args: Record<string, unknown>;
  shell?: "pwsh";
  cwd?: string;
  outcome?: Outcome;
};

/** A result comes without its call's arguments. */
const pending = new Map<string, Pending>();

export function register(on: On): void {
  on("tool.call", async ($, event, next) => {
    const { tool: name, tool_use_id: id, agentId, ...args } = event;
    const [tool, frame] = TOOLS[name] ?? [];
    if (!tool || !frame) return next(event);
    // It stops rtk's PostToolUse hook, which is for a Claude Code that loads no mod.
    await $.env.set("RTK_MOD", "1");
    // A sub-agent may work in a folder of its own.
    const call: Pending = { tool, frame, args, cwd: agentId ? undefined : await $.session.cwd() };
    if (name === "PowerShell") call.shell = "pwsh";
    pending.set(id, call);
    const ran = await next(event);
    call.outcome = ran.result;
    return ran;
  });

  on("session.append", { door: "tool-result" }, async ($, event, next) => {
    if (typeof event.message.content === "string") return next(event);
    const content: Block[] = [];
    for (const block of event.message.content) content.push(await replaced($, block, event.agentId));
    return next({ ...event, message: { ...event.message, content } });
  });
}

async function replaced($: Engine, block: Block, agentId?: string): Promise<Block> {
  const { tool_use_id: id = "", content: text } = block;
  const call = pending.get(id);
  pending.delete(id);
  if (!call || typeof text !== "string" || text.startsWith("<persisted-output>")) return block;
  const failure = /^Exit code (\d+)\n/.exec(text);
  // Any other error is Claude's own, such as a refusal.
  if (block.is_error && !failure) return block;
  const { interrupted, backgroundTaskId, returnCodeInterpretation } = call.outcome ?? {};
  const continues = Boolean(interrupted || backgroundTaskId);
  const success = continues || returnCodeInterpretation ? undefined : 0;
  const result = {
    ...call,
    agent: "claude",
    id,
    text,
    continues,
    status: block.is_error ? Number(failure?.[1]) : success,
    conversation: `claude ${await $.session.id()} ${agentId ?? ""}`,
    held: async () => resultsIn(await $.session.messages({ as: "api", ...(agentId && { agentId }) })),
  };
  const content = await shorten(result, async (stdin) => {
    const ran = await $.process.run([RTK, "result"], { stdin, timeoutMs: TIMEOUT_MS });
    if (ran.exitCode !== 0) throw new Error("rtk failed");
    return ran.stdout;
  });
  return { ...block, content };
}

function resultsIn(messages: Message[]): Held[] {
  const blocks = messages.flatMap(({ content }) => (typeof content === "string" ? [] : content));
  return blocks.flatMap(({ tool_use_id: id, content }) => {
    const text = Array.isArray(content) ? content.map((part: Block) => part.text).join("\n") : content;
    return id && typeof text === "string" ? [{ id, text }] : [];
  });
}
