/** @jsxImportSource @opentui/solid */
// Written by `rtk init -g --opencode --shell`. The dock: a session's shells, live, under the prompt.
import type { TuiPluginModule } from "@opencode-ai/plugin/tui";
import type { InputRenderable, KeyEvent, Renderable, ScrollBoxRenderable } from "@opentui/core";
import { useTerminalDimensions } from "@opentui/solid";
import { createEffect, createMemo, createSignal, Index, onCleanup, Show } from "solid-js";
import type { TerminalContext } from "../version2.d.ts";
import { type Host, version1, version2 } from "./hosts.ts";
import { type Entry, type Shell, type State, send, visible, watch } from "./shells.ts";

const HELP = "/new NAME  /select NAME  /reset  esc";
const ONE_OFF = /^(0|false|no|off)$/i.test(process.env.OPENCODE_PERSISTENT_SHELL ?? "");

function condition(shell: Shell): string {
  return shell.running ? "running" : shell.alive ? "alive" : "ended";
}

function Command(props: { host: Host; entry: Entry }) {
  const { theme } = props.host;
  // Memos, so that only a text that changed is laid out again.
  const command = createMemo(() => visible(props.entry.command));
  const output = createMemo(() =>
    visible((props.entry.truncated ? "…" : "") + props.entry.output).replace(/\n$/, ""),
  );
  const remarks = createMemo(() => {
    const { notes, code } = props.entry;
    return visible([...notes, ...(code ? [`code ${code}`] : [])].join("\n"));
  });
  return (
    <box flexShrink={0}>
      <Show when={command()}>
        <text fg={props.entry.source === "user" ? theme().accent : theme().primary}>$ {command()}</text>
      </Show>
      <Show when={output()}>
        <text fg={theme().text}>{output()}</text>
      </Show>
      <Show when={remarks()}>
        <text fg={theme().warning}>{remarks()}</text>
      </Show>
    </box>
  );
}

function Dock(props: { host: Host }) {
  const { host } = props;
  const { theme, renderer } = host;
  const terminal = useTerminalDimensions();
  const height = () => Math.max(5, Math.min(14, Math.floor(terminal().height / 4)));
  const [state, setState] = createSignal<State>();
  const [chosen, setChosen] = createSignal<string>();
  const [problem, setProblem] = createSignal("");
  const [focused, setFocused] = createSignal(false);
  let input: InputRenderable | undefined;
  let history: ScrollBoxRenderable | undefined;
  let cameFrom: Renderable | null = null;
  let expectsNewPrompt = false;

  const session = createMemo(host.shownSession);
  const shells = () => state()?.shells ?? [];
  // Until the user picks a shell, the dock follows the model.
  const name = createMemo(() => chosen() ?? state()?.current ?? "main");
  const shell = () => shells().find((it) => it.name === name());
  const heading = () => {
    const it = shell();
    if (!it) return `${name()} · not started`;
    return visible([it.name, it.shell, condition(it), `pid ${it.pid ?? "-"}`, it.cwd].join(" · "));
  };
  const listed = () => {
    const room = height() - 4;
    const first = Math.max(0, shells().findIndex((it) => it.name === name()) - room + 1);
    return shells().slice(first, first + room);
  };
  const complain = (error: Error) => setProblem(visible(error.message));
  const toEnd = () => history?.scrollTo(history.scrollHeight);

  createEffect(() => {
    const id = session();
    setState(undefined);
    setChosen(undefined);
    const watching = new AbortController();
    onCleanup(() => watching.abort());
    if (id) watch(id, setState, watching.signal).catch(complain);
  });
  createEffect(() => name() && toEnd());
  // While the user types here, OpenCode's own keys are off: many would move the focus to its prompt.
  host.onKey((key) => {
    if (!focused()) return false;
    handleKey(key);
    return true;
  });

  function focus() {
    if (renderer.currentFocusedRenderable !== input) cameFrom = renderer.currentFocusedRenderable;
    input?.focus();
  }

  /** After OpenCode has given the focus back to its prompt. */
  const focusSoon = () => setTimeout(focus, 30);

  function onBlur() {
    setFocused(false);
    // A new session's prompt takes the focus, and the next command would go to the chat.
    if (expectsNewPrompt) queueMicrotask(focus);
    expectsNewPrompt = false;
  }

  /** Shells belong to a session, so on the start page one is opened. */
  async function sessionOrNew(): Promise<string> {
    const id = session() ?? (await host.newSession());
    if (id !== session()) {
      expectsNewPrompt = focused();
      host.show(id);
    }
    return id;
  }

  async function submit(line: string) {
    const [, verb, target] = line.match(/^\/(new|select|reset)(?:\s+(.*))?$/) ?? [];
    const exists = shells().some((it) => it.name === target);
    if (verb && verb !== "reset" && !target) throw new Error(`usage: /${verb} NAME`);
    if (verb === "select" && !exists) throw new Error(`no shell named ${target}`);
    const to = target ?? name();
    if (verb !== "select") {
      await send(await sessionOrNew(), to, verb ? "" : line, verb === "reset", host.directory());
    }
    setChosen(to);
    toEnd();
  }

  // One at a time, so that a command typed right after `/new` finds the new shell.
  let submitted = Promise.resolve();
  function onSubmit() {
    const line = input?.value.trim();
    if (!input || !line) return;
    input.value = "";
    setProblem("");
    submitted = submitted.then(() => submit(line)).catch((error) => void complain(error));
  }

  function handleKey(key: KeyEvent) {
    const lines = { up: -1, down: 1, pageup: 3 - height(), pagedown: height() - 3 }[key.name];
    if (lines) history?.scrollBy(lines);
    else if (key.name === "escape" || (key.ctrl && key.name === "c")) leave();
    else input?.handleKeyPress(key);
  }

  function leave() {
    expectsNewPrompt = false;
    input?.blur();
    cameFrom?.focus();
  }

  host.onCommand(() => {
    host.closeDialog();
    focusSoon();
  });

  return (
    <box
      flexDirection="row"
      flexShrink={0}
      height={height()}
      border={["top"]}
      borderColor={focused() ? theme().primary : theme().border}
      title=" Shells "
    >
      <box flexGrow={1} flexBasis={0} paddingLeft={1} paddingRight={1}>
        <text fg={theme().textMuted} height={1} wrapMode="none">
          {heading()}
        </text>
        <scrollbox ref={history} flexGrow={1} flexBasis={0} stickyScroll stickyStart="bottom">
          <Index each={shell()?.history}>{(entry) => <Command host={host} entry={entry()} />}</Index>
        </scrollbox>
      </box>
      <box
        width={Math.min(40, Math.floor(terminal().width / 2))}
        onMouseUp={focusSoon}
        border={["left"]}
        borderColor={theme().border}
        paddingLeft={1}
      >
        <box flexGrow={1} flexBasis={0} overflow="hidden">
          <Index each={listed()}>
            {(it) => (
              <text
                fg={it().name === name() ? theme().primary : theme().textMuted}
                height={1}
                wrapMode="none"
              >
                {it().name === name() ? "▸" : " "} {visible(it().name)} ({condition(it())})
              </text>
            )}
          </Index>
        </box>
        <text fg={problem() ? theme().error : theme().textMuted} flexShrink={0}>
          {problem() || (focused() ? HELP : "/shells to type here")}
        </text>
        <input
          ref={(it: InputRenderable) => {
            input = it;
            it.on("focused", () => setFocused(true));
            it.on("blurred", onBlur);
          }}
          flexShrink={0}
          maxLength={100_000}
          placeholder={`command for ${name()}`}
          textColor={theme().text}
          focusedTextColor={theme().text}
          backgroundColor={theme().backgroundElement}
          focusedBackgroundColor={theme().backgroundElement}
          onSubmit={onSubmit}
        />
      </box>
    </box>
  );
}

export default {
  id: "rtk.shells",
  tui: async (api) => {
    if (!ONE_OFF) api.slots.register({ slots: { app_bottom: () => <Dock host={version1(api)} /> } });
  },
  setup(context) {
    if (!ONE_OFF) context.ui.slot({ append: "app", render: () => <Dock host={version2(context)} /> });
  },
} satisfies TuiPluginModule & { setup(context: TerminalContext): void };
