/** A real Tidemark server, on free ports and a temporary directory. */

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const COMMAND =
  process.env.TIDEMARK_TEST_COMMAND ??
  fileURLToPath(new URL("../../../../tidemark", import.meta.url));

export class Server {
  #directory = mkdtempSync(join(tmpdir(), "tidemark-console-"));
  #tokens = join(this.#directory, "tokens");
  #flags = [];
  #ports;
  #process;
  url;

  async start() {
    this.#ports ??= await freePorts(2);
    const [port, kafkaPort] = this.#ports;
    this.url = `http://127.0.0.1:${port}`;
    const flags = ["--port", port, "--kafka-port", kafkaPort, "--no-fsync", ...this.#flags];
    this.#process = spawn(
      COMMAND,
      ["server", "--data-dir", join(this.#directory, "data"), ...flags],
      {
        stdio: ["ignore", "ignore", "inherit"],
      },
    );
    while (!(await fetch(`${this.url}/health`).catch(() => undefined))?.ok) {
      if (!this.#running) throw new Error("The server ended before it was ready.");
      await setTimeout(100);
    }
  }

  async stop() {
    if (!this.#running) return;
    this.#process.kill();
    await once(this.#process, "exit");
  }

  async remove() {
    await this.stop();
    rmSync(this.#directory, { recursive: true });
  }

  /** Makes a token. From its next start, the server wants one. */
  createToken(role) {
    this.#flags = ["--tokens", this.#tokens];
    const options = { encoding: "utf8", stdio: ["ignore", "pipe", "ignore"] };
    return execFileSync(
      COMMAND,
      ["token", "create", role, "--role", role, ...this.#flags],
      options,
    ).trim();
  }

  /** Runs statements, and gives the last one's rows. */
  async sql(text) {
    const reply = await (await fetch(`${this.url}/v1/sql`, { method: "POST", body: text })).json();
    if (reply.error) throw new Error(reply.error.message);
    return reply.results.at(-1).rows;
  }

  get #running() {
    return this.#process?.exitCode === null && this.#process.signalCode === null;
  }
}

async function freePorts(count) {
  const listeners = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(listeners.map((listener) => once(listener, "listening")));
  const ports = listeners.map((listener) => String(listener.address().port));
  await Promise.all(listeners.map((listener) => once(listener.close(), "close")));
  return ports;
}
