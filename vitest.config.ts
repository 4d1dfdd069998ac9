import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: ["test/support/announce.ts", "test/server/browser.ts"],
    // Tests on Elasticsearch mostly wait, so three files at a time pay even on two cores.
    maxWorkers: 3,
    testTimeout: 240_000,
    hookTimeout: 300_000,
  },
});
