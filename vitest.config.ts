import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/global-setup.ts",
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Most tests wait on sockets and the database rather than on the processor.
    maxWorkers: 3,
    // Loading the SDKs again for each file would take longer than the tests do.
    isolate: false,
    // Node runs the source as it is, so tests load it the way the product does.
    experimental: { viteModuleRunner: false, nodeLoader: false },
    expect: { poll: { timeout: 30_000, interval: 25 } },
  },
});
