import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    projects: [
      { test: { name: "unit", include: ["ucases/**/*_unit.ts"], restoreMocks: true, testTimeout: 30_000 } },
      // Whole flows through the built command. The limits only end a hang: no test here measures time.
      { test: { name: "e2e", include: ["ucases/**/*_e2e.ts"], testTimeout: 300_000, hookTimeout: 600_000 } },
    ],
    // The tests mostly wait on child processes, so one worker per core is not too many.
    maxWorkers: "100%",
  },
});
