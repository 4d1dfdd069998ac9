import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/elasticsearch/*.drill.ts"],
    testTimeout: 300_000,
    hookTimeout: 600_000,
    reporters: "verbose",
  },
});
