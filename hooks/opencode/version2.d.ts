// What rtk's plugins use of OpenCode 2. Its own types need another `@opentui` than those of 1.x.
// A plugin serves both versions by its default export: 1.x calls `server`, and 2 calls `setup`.
import type { Plugin } from "@opencode-ai/plugin";
import type { CliRenderer, RGBA } from "@opentui/core";
import type { JSX } from "@opentui/solid";

export type BothVersions = { id: string; server: Plugin; setup(context: Context): Promise<void> };

export type CallId = { sessionID: string; agent: string; messageID: string; id: string };
export type ToolCall = CallId & { tool: string; input?: Record<string, unknown> };
export type Part = { type: string; text?: string };
export type Result = { content?: string | Part[]; metadata?: Record<string, unknown> };
export type ToolContext = CallId & { signal: AbortSignal; progress(update: object): Promise<void> };
export type Tool = {
  name: string;
  description: string;
  input: { properties?: Record<string, unknown> };
  options: { codemode: boolean };
  execute(input: Record<string, unknown>, context: ToolContext): Promise<Result>;
};
export type Rule = { action: string; resource: string; effect: string };
export type Question = {
  sessionID: string;
  agent?: string;
  action: string;
  resources: string[];
  save?: string[];
  /** `run` is the command of a schedule. */
  metadata?: { run?: unknown };
  source?: { type: "tool"; messageID: string; id: string };
};
export type ModelRequest = {
  sessionID: string;
  messages: { content: { type: string; id?: string; result?: { value: unknown } }[] }[];
  tools: Record<string, { description: string } | undefined>;
};

type Hooks<Events> = <Name extends keyof Events>(
  name: Name,
  listener: (event: Events[Name]) => void | Promise<void>,
) => Promise<unknown>;

export type Context = {
  location: { directory: string; project: { directory: string } };
  agent: { get(which: { agentID: string }): Promise<{ data: { permissions: Rule[] } }> };
  permission: {
    hook: Hooks<{ evaluate: Question & { effect: string; message?: string } }>;
    assert(question: Question): Promise<void>;
  };
  session: {
    hook: Hooks<{ context: ModelRequest; "experimental.idle": { sessionID: string } }>;
    get(which: { sessionID: string }): Promise<{ permissions?: Rule[] }>;
  };
  shell: {
    hook: Hooks<{ "create.before": { command: string; cwd: string; env: Record<string, string> } }>;
  };
  tool: {
    hook: Hooks<{ "execute.before": ToolCall; "execute.after": ToolCall & { result?: Result } }>;
    list(): Promise<Tool[]>;
    transform(
      edit: (tools: { get(name: string): Tool | undefined; add(tool: Tool): void }) => void,
    ): Promise<unknown>;
  };
};

type Colour = { base: RGBA };
type Command = { id: string; title: string; palette: true; slash: { name: string }; run(): void };

export type TerminalContext = {
  renderer: CliRenderer;
  location?: { directory: string };
  client: { session: { create(session: { location: { directory: string } }): Promise<{ id: string }> } };
  keymap: { layer(make: () => { mode: "global"; commands: Command[] }): void };
  theme: {
    text: Colour & { muted: RGBA; feedback: { warning: Colour; error: Colour } };
    hue: Record<"interactive" | "accent", { 200: RGBA }>;
    background: { raised: Colour };
    border: Colour;
  };
  ui: {
    dialog: { clear(): void };
    router: {
      current(): { type: string; sessionID?: string };
      navigate(to: { type: "session"; sessionID: string }): void;
    };
    slot(claim: { append: "app"; render(): JSX.Element }): void;
  };
};
