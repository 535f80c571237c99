/** What a program needs in order to start. Everything else is left behind, as any variable may be a secret. */
const KEPT = /^(PATH|LANG|LC_ALL|TZ|SystemRoot|ComSpec|PATHEXT|windir)$/i;

export type Step = "install" | "test";

export interface Folders {
  /** The project's source and dependencies, kept between jobs. Only the install step need write to it. */
  cache: string;
  /** The commits, which only the worker writes. */
  store: string;
  /** This job's own, removed when it ends. */
  job: string;
}

/** `forInstall` names further variables, such as a registry's token. A candidate never runs in that step. */
export function jobEnvironment(
  env: NodeJS.ProcessEnv,
  step: Step,
  folders: Folders,
  forInstall: readonly string[],
): NodeJS.ProcessEnv {
  const isKept = (name: string): boolean => KEPT.test(name) || (step === "install" && forInstall.includes(name));
  const home = `${step === "install" ? folders.cache : folders.job}/home`;
  const temporary = `${folders.job}/tmp`;
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => isKept(name))),
    CI: "true",
    HOME: home,
    USERPROFILE: home,
    TMPDIR: temporary,
    TEMP: temporary,
    TMP: temporary,
    PROOFLINE_STEP: step,
    PROOFLINE_JOB_DIR: folders.job,
    PROOFLINE_CACHE_DIR: folders.cache,
    PROOFLINE_STORE_DIR: folders.store,
  };
}
