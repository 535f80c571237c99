import { chmodSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { findEnvironment } from "../../../../../src/runners/pytest/environment.ts";
import { scratch } from "../../../../support/scratch.ts";

afterEach(() => void vi.unstubAllEnvs());

const python = (version: string) => `#!/bin/sh\necho "found 12 ${version} $0"\n`;

/** Only these programs exist. */
async function found(files: Record<string, string>, folder = "", env = {}) {
  const root = scratch(files);
  for (const path of Object.keys(files)) chmodSync(join(root, path), 0o755);
  vi.stubEnv("PATH", join(root, "bin"));
  for (const name of ["VIRTUAL_ENV", "PROOFLINE_PYTHON", "UV_PROJECT_ENVIRONMENT", "CONDA_PREFIX"])
    vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const answer = await findEnvironment({ root, home: root, cwd: join(root, folder) });
  return "install" in answer ? answer.install : answer.env.PROOFLINE_PYTHON?.replace(root, "");
}

const onUnix = test.skipIf(process.platform === "win32");

onUnix("a venv above the suite comes before the PATH", async () => {
  const files = { ".venv/bin/python": python("8.0.0"), "bin/python": python("9.0.0"), "api/a.py": "" };
  expect(await found(files, "api")).toBe("/.venv/bin/python");
});

onUnix("an environment that setup made in a checkout is found, and serves no other checkout", async () => {
  const home = scratch({ "api/a.py": "" });
  const made = scratch({ "api/.venv/bin/python": python("8.0.0") });
  chmodSync(join(made, "api/.venv/bin/python"), 0o755);
  vi.stubEnv("PATH", home);
  for (const name of ["VIRTUAL_ENV", "PROOFLINE_PYTHON", "UV_PROJECT_ENVIRONMENT"]) vi.stubEnv(name, undefined);
  const findIn = (root: string) => findEnvironment({ root, home, cwd: join(root, "api") });
  expect(await findIn(made)).toMatchObject({ env: { PROOFLINE_PYTHON: join(made, "api/.venv/bin/python") } });
  expect(await findIn(scratch())).toHaveProperty("install");
});

onUnix("Poetry is asked where its environment is", async () => {
  const files = { "poetry.lock": "", "bin/poetry": '#!/bin/sh\necho "$PWD/far"\n', "far/bin/python": python("8.0.0") };
  expect(await found(files)).toBe("/far/bin/python");
});

onUnix("Pipenv is asked with no lockfile too, and its .env is loaded as it would load it", async () => {
  const root = scratch({
    Pipfile: "",
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it is a .env file's
    ".env": 'RATE=3\nexport PYTHONPATH="${PYTHONPATH}:v${RATE}${UNSET_HERE:-x}"\n',
    "bin/pipenv": '#!/bin/sh\necho "$PWD/far"\n',
    "far/bin/python": python("8.0.0"),
  });
  for (const path of ["bin/pipenv", "far/bin/python"]) chmodSync(join(root, path), 0o755);
  const outside = { PATH: join(root, "bin"), PYTHONPATH: "src", VIRTUAL_ENV: undefined, PROOFLINE_PYTHON: undefined };
  for (const [name, value] of Object.entries(outside)) vi.stubEnv(name, value);
  const { env } = await findEnvironment({ root, home: root, cwd: root });
  expect(env).toEqual({ PROOFLINE_PYTHON: join(root, "far/bin/python"), RATE: "3", PYTHONPATH: "src:v3x" });
});

onUnix("an activated conda environment stands in for a venv with no pytest, unless it is the base", async () => {
  const files = { ".venv/bin/python": "#!/bin/sh\nexit 1\n", "bin/python": python("9.0.0") };
  const inConda = (name: string) => found(files, "", { CONDA_PREFIX: "/conda", CONDA_DEFAULT_ENV: name });
  expect([await inConda("shop"), await inConda("base")]).toEqual([
    "/bin/python",
    expect.stringContaining("pip install"),
  ]);
});

onUnix("a venv with no pytest, or too old a one, gets a word on what to install", async () => {
  const files = { "uv.lock": "", ".venv/bin/python": "#!/bin/sh\nexit 1\n", "bin/python": python("9.0.0") };
  expect(await found(files)).toContain("uv sync");
  expect(await found({ "bin/python3": python("6.2.5") })).toMatch(/^Install pytest 7 or later.*pytest 6\.2\.5/);
});
