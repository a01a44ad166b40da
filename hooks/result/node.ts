import { execFile } from "node:child_process";
import { RTK, TIMEOUT_MS } from "./request.ts";

export function runRtk(request: string): Promise<string> {
  const options = { timeout: TIMEOUT_MS, killSignal: "SIGKILL", maxBuffer: 64 << 20 } as const;
  return new Promise((resolve, reject) => {
    const child = execFile(RTK, ["result"], options, (error, out) => (error ? reject(error) : resolve(out)));
    child.stdin?.on("error", () => {}).end(request);
  });
}
