import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** The browser for the inspector's tests, if this machine has one. */
export const chromiumPath =
  process.env.REVECTOR_TEST_CHROMIUM ||
  NAMES.flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name))).find(
    existsSync,
  );

export const NO_CHROMIUM = "Install Chromium, or set REVECTOR_TEST_CHROMIUM to the path of a Chromium or Chrome.";

export function teardown() {
  if (!chromiumPath) console.log(`Left out: the inspector's tests in a browser. ${NO_CHROMIUM}`);
}
