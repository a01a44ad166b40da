// rtk's side of a result hook. An install puts this text in the place of the plugin's import of it.
export const RTK = "@BINARY@";
export const TIMEOUT_MS = 5000;
/** A shorter output has nothing to gain that is worth a process. */
const LEAST_LENGTH = 80;
const MOST_REMEMBERED = 500;

export type ToolKind = "bash" | "read" | "grep" | "glob";
/** The agent's own lines before and after the output, which the model keeps as they are. */
export type Frame = { head?: RegExp; tail?: RegExp };
/** A result in the model's context, with the text that it has there now. */
export type Held = { id: string; text: string };
export type ToolResult = Held & {
  agent: string;
  tool: ToolKind;
  args: Record<string, unknown>;
  shell?: "pwsh";
  frame: Frame;
  status?: number;
  cwd?: string;
  /** The agent has cut the output, or the command has not ended. */
  continues?: boolean;
  conversation: string;
  held(): Held[] | Promise<Held[]>;
};

/** Agents reuse IDs, so each result gets a name of its own. */
const delivered = new Map<string, { name: string; text: string }>();

/** The text for the model. `run` gives the stdout of `rtk result`, or throws. */
export async function shorten(
  result: ToolResult,
  run: (request: string) => Promise<string>,
): Promise<string> {
  const { agent, tool, args, frame, status, cwd, continues, conversation } = result;
  const head = frame.head?.exec(result.text)?.[0] ?? "";
  const rest = result.text.slice(head.length);
  const original = rest.slice(0, frame.tail?.exec(rest)?.index);
  const call = `${result.id}:${Math.random().toString(36).slice(2)}`;
  let output = original;
  try {
    if (original.length >= LEAST_LENGTH) {
      const input = tool === "bash" ? args.command : Object.values(args).join("\n");
      // A file is never folded, but a diff that removes its lines is.
      const folding = { conversation, call, held: tool === "read" ? [] : await namesHeld(result) };
      const request = { agent, tool, input, output, status, cwd, continues, ...folding };
      output = (await run(JSON.stringify({ ...request, shell: result.shell }))) || original;
    }
  } catch {
    // The model gets the original.
  }
  remember(`${conversation} ${result.id}`, call, output.trim());
  return head + output + rest.slice(original.length);
}

/** Another tool's result, or one that the agent has cleared or cut since, only keeps its place in the count of calls. */
async function namesHeld({ conversation, held }: ToolResult): Promise<string[]> {
  const results = await (async () => held())().catch(() => []);
  return results.map(({ id, text }) => {
    const known = delivered.get(`${conversation} ${id}`);
    return known && text.includes(known.text) ? known.name : "";
  });
}

function remember(key: string, name: string, text: string): void {
  delivered.delete(key);
  delivered.set(key, { name, text });
  if (delivered.size > MOST_REMEMBERED) delivered.delete(delivered.keys().next().value ?? "");
}
