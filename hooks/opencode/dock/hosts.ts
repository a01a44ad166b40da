// Written by `rtk init -g --opencode --shell`. What the dock needs of OpenCode, from each version.
import type { TuiPluginApi } from "@opencode-ai/plugin/tui";
import type { CliRenderer, KeyEvent, RGBA } from "@opentui/core";
import { onCleanup } from "solid-js";
import type { TerminalContext } from "../version2.d.ts";

const COMMAND = { id: "rtk.shells", title: "Type in a shell", slash: "shells" };

type Role =
  "text" | "textMuted" | "primary" | "accent" | "warning" | "error" | "border" | "backgroundElement";
export type Host = {
  renderer: CliRenderer;
  theme(): Record<Role, RGBA>;
  directory(): string;
  shownSession(): string | undefined;
  newSession(): Promise<string>;
  show(sessionID: string): void;
  /** `take` sees each key before OpenCode does, and says whether it has used it. */
  onKey(take: (key: KeyEvent) => boolean): void;
  /** `/shells`, which is in the palette too. */
  onCommand(run: () => void): void;
  closeDialog(): void;
};

export function version1(api: TuiPluginApi): Host {
  return {
    renderer: api.renderer,
    theme: () => api.theme.current,
    directory: () => api.state.path.directory,
    shownSession() {
      const route = api.route.current;
      return route.name === "session" ? String(route.params?.sessionID) : undefined;
    },
    newSession: async () => (await api.client.session.create({}, { throwOnError: true })).data.id,
    show: (sessionID) => api.route.navigate("session", { sessionID }),
    onKey(take) {
      onCleanup(api.keymap.intercept("key", ({ event, consume }) => void (take(event) && consume())));
    },
    onCommand(run) {
      const command = {
        name: COMMAND.id,
        title: COMMAND.title,
        namespace: "palette",
        slashName: COMMAND.slash,
      };
      onCleanup(api.keymap.registerLayer({ commands: [{ ...command, run }] }));
    },
    closeDialog: () => api.ui.dialog.clear(),
  };
}

export function version2(context: TerminalContext): Host {
  const { renderer, ui } = context;
  const directory = () => context.location?.directory ?? process.cwd();
  return {
    renderer,
    theme() {
      const { text, hue, border, background } = context.theme;
      return {
        text: text.base,
        textMuted: text.muted,
        primary: hue.interactive[200],
        accent: hue.accent[200],
        warning: text.feedback.warning.base,
        error: text.feedback.error.base,
        border: border.base,
        backgroundElement: background.raised.base,
      };
    },
    directory,
    shownSession() {
      const route = ui.router.current();
      return route.type === "session" ? route.sessionID : undefined;
    },
    newSession: async () =>
      (await context.client.session.create({ location: { directory: directory() } })).id,
    show: (sessionID) => ui.router.navigate({ type: "session", sessionID }),
    onKey(take) {
      const listener = (key: KeyEvent) => {
        if (!take(key)) return;
        key.preventDefault();
        key.stopPropagation();
      };
      renderer.keyInput.prependListener("keypress", listener);
      onCleanup(() => renderer.keyInput.off("keypress", listener));
    },
    onCommand(run) {
      const commands = [{ ...COMMAND, palette: true as const, slash: { name: COMMAND.slash }, run }];
      context.keymap.layer(() => ({ mode: "global", commands }));
    },
    closeDialog: () => ui.dialog.clear(),
  };
}
