/** Headless Chromium, and ways to read the console in it. */

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { chromium } from "playwright-core";

const PATIENCE_MS = 30_000;

export function launch() {
  const onPath = process.env.PATH.split(delimiter).map((directory) => join(directory, "chromium"));
  const executablePath = process.env.TIDEMARK_TEST_CHROMIUM ?? onPath.find(existsSync);
  assert.ok(executablePath, "Put chromium on the PATH, or set TIDEMARK_TEST_CHROMIUM.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** A page that notes in `faults` each exception, breach of its policy and outside request. */
export async function newPage(browser, origin, faults) {
  const page = await browser.newPage({
    viewport: { width: 1280, height: 800 },
    reducedMotion: "reduce",
  });
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => {
    // Chromium logs every refused statement in these words.
    const refused =
      message.location().url.endsWith("/v1/sql") && message.text().startsWith("Failed to load");
    if (message.type() === "error" && !refused) faults.push(message.text());
  });
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== origin) faults.push(`A request for ${request.url()}`);
  });
  return page;
}

/** The text of each cell, by row. */
export function rows(scope) {
  return scope
    .locator("tbody tr")
    .evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));
}

/** Waits until reading gives the expected value. */
export async function eventually(read, expected) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return assert.deepEqual(await read(), expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(50);
    }
  }
}
