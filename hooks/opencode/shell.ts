// Written by `rtk init -g --opencode --shell`. The shells themselves are `rtk shell`'s.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import type { Plugin, ToolContext, ToolDefinition } from "@opencode-ai/plugin";

const INSTALLED = "@RTK@";
const RTK = existsSync(INSTALLED) ? INSTALLED : "rtk";
const ONE_OFF = /^(0|false|no|off)$/i.test(process.env.OPENCODE_PERSISTENT_SHELL ?? "");

const SHELL = process.platform === "win32" ? "PowerShell 7" : "shell";

const PERSISTENT_DESCRIPTION = `Runs a command in a named ${SHELL} that keeps its working directory, variables, \
aliases and functions between calls. The user can watch these shells and type in them.
- Start servers and watchers in the background (\`npm run dev &\`). Their output comes with later calls.
- Calls to one shell wait in line. Use another \`name\` for parallel work.
- Commands get no input. One that passes its timeout is stopped, and the shell keeps its state.
- If a shell is stuck or in a bad state, set \`reset\` for a clean one in the project's directory.
- The last line of a result gives the shell, the exit code and the working directory.`;

const ONE_OFF_DESCRIPTION = `Runs a command in a new ${SHELL} in the project's directory. Nothing is kept \
between calls, background jobs included. The last line of a result gives the exit code.`;

// JSON Schema, since zod would have to be installed first.
const PARAMETERS = {
  command: { type: "string", description: "The command or script to run" },
  timeout: { type: "integer", default: 120000, description: "Milliseconds until the command is stopped" },
  name: { type: "string", default: "main", description: "Which shell: letters, digits, - and ." },
  reset: { type: "boolean", default: false, description: "End the shell and start a clean one first" },
};

type Arguments = { command?: unknown; timeout?: unknown; name?: unknown; reset?: unknown };
type Scan = { patterns: string[]; always: string[]; folders: string[] };
type Ran = { code: number | null; stdout: string; stderr: string };

function rtk(args: string[], input: string, cwd: string, signal?: AbortSignal): Promise<Ran> {
  return new Promise((resolve) => {
    const child = spawn(RTK, args, { cwd, env: { ...process.env, PWD: cwd }, windowsHide: true });
    const ran: Ran = { code: null, stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream].setEncoding("utf8").on("data", (text) => {
        ran[stream] += text;
      });
    }
    // rtk stops a command whose caller has gone.
    const abort = () => child.kill("SIGKILL");
    signal?.addEventListener("abort", abort);
    child.on("error", (error) => resolve({ ...ran, stderr: `cannot run rtk: ${error.message}` }));
    child.on("close", (code) => {
      signal?.removeEventListener("abort", abort);
      resolve({ ...ran, code });
    });
    child.stdin.on("error", () => {}).end(input);
  });
}

/** OpenCode checks no rule for a plugin's tool unless the tool asks. */
async function askPermission({ patterns, always, folders }: Scan, command: string, context: ToolContext) {
  // Outside a repository, the worktree is the root folder.
  const project = [context.directory, context.worktree].filter((root) => root && root !== "/");
  const isInside = (folder: string) =>
    project.some((root) => path.relative(root, folder).split(path.sep)[0] !== "..");
  const directories = folders.filter((folder) => folder !== context.directory && !isInside(folder));
  if (directories.length > 0) {
    const globs = directories.map((folder) => path.join(folder, "*"));
    const metadata = { command, directories, patterns: globs };
    await context.ask({ permission: "external_directory", patterns: globs, always: globs, metadata });
  }
  if (patterns.length > 0) await context.ask({ permission: "bash", patterns, always, metadata: { command } });
}

async function execute({ command, timeout, name, reset }: Arguments, context: ToolContext) {
  const resets = reset === true || reset === "true";
  const script = command ?? (resets ? "" : undefined);
  if (typeof script !== "string") throw new Error("`command` must be a string");
  const shell = [
    `--session=${context.sessionID}`,
    `--name=${name || "main"}`,
    ...(resets ? ["--reset"] : []),
  ];

  const scan = await rtk(["shell", "scan", ...shell], script, context.directory);
  if (scan.code !== 0) throw new Error(scan.stderr.split("\n")[0]);
  await askPermission(JSON.parse(scan.stdout), script, context);
  context.abort.throwIfAborted();

  const limit = Math.ceil(Number(timeout || PARAMETERS.timeout.default));
  const options = ["--for-model", "--stdin", `--timeout=${limit}`, `--owner=${process.pid}`];
  const ran = await rtk(["shell", "run", ...shell, ...options], script, context.directory, context.abort);
  if (context.abort.aborted) ran.stdout += "\n[rtk] the user stopped the command";
  else if (!ran.stdout) throw new Error(ran.stderr.split("\n")[0]);
  const output = (ran.stderr + ran.stdout).trimEnd();
  return { title: script, output, metadata: { output, exit: ran.code } };
}

export const RtkShell: Plugin = async ({ directory }) => {
  if ((await rtk(["shell", "--help"], "", directory)).code !== 0) {
    console.warn("[rtk] rtk is missing, so there is no `shell` tool");
    return {};
  }
  const description = ONE_OFF ? ONE_OFF_DESCRIPTION : PERSISTENT_DESCRIPTION;
  return {
    tool: { shell: { description, args: PARAMETERS, execute } as unknown as ToolDefinition },
    // OpenCode marks every parameter of a plain schema as required.
    "tool.definition": async ({ toolID }, definition) => {
      const jsonSchema = { type: "object", properties: PARAMETERS, required: ["command"] };
      if (toolID === "shell") Object.assign(definition, { jsonSchema });
    },
  };
};
