// Written by `rtk init -g --opencode --shell`. The shells themselves are `rtk shell`'s.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import type { Plugin, ToolContext, ToolDefinition } from "@opencode-ai/plugin";
import type { BothVersions, Context, Tool } from "./version2.d.ts";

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
/** What a call needs of OpenCode, in either version. */
type Caller = Pick<ToolContext, "sessionID" | "directory" | "worktree" | "abort" | "ask"> & {
  env?: NodeJS.ProcessEnv;
};

function rtk(args: string[], input: string, caller: Partial<Caller>): Promise<Ran> {
  const { directory: cwd, env = process.env, abort: signal } = caller;
  return new Promise((resolve) => {
    const child = spawn(RTK, args, { cwd, env: { ...env, PWD: cwd }, windowsHide: true });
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
async function askPermission({ patterns, always, folders }: Scan, command: string, context: Caller) {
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

async function execute({ command, timeout, name, reset }: Arguments, context: Caller) {
  const resets = reset === true || reset === "true";
  const script = command ?? (resets ? "" : undefined);
  if (typeof script !== "string") throw new Error("`command` must be a string");
  const shell = [
    `--session=${context.sessionID}`,
    `--name=${name || "main"}`,
    ...(resets ? ["--reset"] : []),
  ];

  const scan = await rtk(["shell", "scan", ...shell], script, context);
  context.abort.throwIfAborted();
  if (scan.code !== 0) throw new Error(scan.stderr.split("\n")[0]);
  await askPermission(JSON.parse(scan.stdout), script, context);
  context.abort.throwIfAborted();

  const limit = Math.ceil(Number(timeout || PARAMETERS.timeout.default));
  const options = ["--for-model", "--stdin", `--timeout=${limit}`, `--owner=${process.pid}`];
  const ran = await rtk(["shell", "run", ...shell, ...options], script, context);
  if (context.abort.aborted) ran.stdout += "\n[rtk] the user stopped the command";
  else if (!ran.stdout) throw new Error(ran.stderr.split("\n")[0]);
  const output = (ran.stderr + ran.stdout).trimEnd();
  return { title: script, output, metadata: { output, exit: ran.code } };
}

async function hasRtk(directory: string): Promise<boolean> {
  const runs = (await rtk(["shell", "--help"], "", { directory })).code === 0;
  if (!runs) console.warn("[rtk] rtk is missing, so there is no persistent `shell` tool");
  return runs;
}

const description = ONE_OFF ? ONE_OFF_DESCRIPTION : PERSISTENT_DESCRIPTION;
const jsonSchema = { type: "object", properties: PARAMETERS, required: ["command"] };

const server: Plugin = async ({ directory }) => {
  if (!(await hasRtk(directory))) return {};
  return {
    tool: { shell: { description, args: PARAMETERS, execute } as unknown as ToolDefinition },
    // OpenCode marks every parameter of a plain schema as required.
    "tool.definition": async ({ toolID }, definition) => {
      if (toolID === "shell") Object.assign(definition, { jsonSchema });
    },
  };
};

/** OpenCode 2 calls its own tool `shell`, so this one takes its place. */
async function setup({ tool, shell, session, permission, location }: Context): Promise<void> {
  if (!permission.assert || !(await hasRtk(location.directory))) return;
  let builtIn: Tool | undefined;

  // One server works for many terminals, and only the built-in tool learns a session's own variables.
  // So that tool runs a comment, which needs no permission.
  const sampled = new Map<string, NodeJS.ProcessEnv>();
  await shell.hook("create.before", ({ command, env }) => {
    if (sampled.has(command)) sampled.set(command, env);
  });
  async function variables(call: Parameters<Tool["execute"]>[1]): Promise<NodeJS.ProcessEnv | undefined> {
    const command = `# rtk ${crypto.randomUUID()}`;
    sampled.set(command, process.env);
    await builtIn?.execute({ command }, { ...call, progress: async () => {} }).catch(() => {});
    const env = sampled.get(command);
    sampled.delete(command);
    return env;
  }

  const run: Tool["execute"] = async (input, call) => {
    const { sessionID, agent, messageID, id, signal: abort } = call;
    const foreign = ["workdir", "background"].find((name) => input[name]);
    if (foreign) throw new Error(`This tool has no \`${foreign}\`. Use \`cd\` or \`&\` in the command.`);
    const ask: Caller["ask"] = ({ permission: name, patterns: resources, always: save }) => {
      const source = { type: "tool", messageID, id } as const;
      return permission.assert({
        sessionID,
        agent,
        action: name === "bash" ? "shell" : name,
        resources,
        save,
        source,
      });
    };
    const place = { directory: location.directory, worktree: location.project.directory };
    const { output, metadata } = await execute(input, {
      ...place,
      sessionID,
      abort,
      ask,
      env: await variables(call),
    });
    return { content: output, metadata: { exit: metadata.exit } };
  };

  await tool.transform((tools) => {
    builtIn = tools.get("shell");
    tools.add({ name: "shell", description, input: jsonSchema, options: { codemode: false }, execute: run });
  });
  // The built-in tool writes its description into every request.
  await session.hook("context", ({ tools }) => {
    if (tools.shell) tools.shell.description = description;
  });
}

export default { id: "rtk.shell", server, setup } satisfies BothVersions;
