import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: ["test/support/announce.ts", "test/server/browser.ts"],
    testTimeout: 120_000,
    hookTimeout: 180_000,
  },
});
