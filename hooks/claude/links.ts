// Written by rtk. A mod that puts rtk's links first on the PATH that PowerShell inherits.
const RTK = "@BINARY@";

type Claude = {
  process: { run(words: string[]): Promise<{ exitCode: number; stdout: string }> };
  env: { set(name: string, value: string): Promise<void> };
};
type ToolCall = { tool: string };
type Hook = ($: Claude, call: ToolCall, next: (call: ToolCall) => Promise<unknown>) => Promise<unknown>;

export const register = (on: (event: "tool.call", only: ToolCall, hook: Hook) => void): void =>
  on("tool.call", { tool: "PowerShell" }, async ($, call, next) => {
    try {
      const { exitCode, stdout } = await $.process.run([RTK, "shell", "links"]);
      if (exitCode === 0 && stdout) await $.env.set("PATH", stdout);
    } catch {
      // Without rtk, the command runs as it is.
    }
    return next(call);
  });
