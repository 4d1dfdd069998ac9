import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { include: ["test/**/*.drill.ts"], testTimeout: 1_800_000, hookTimeout: 600_000, reporters: "verbose" },
});
