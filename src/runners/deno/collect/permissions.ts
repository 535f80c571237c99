// Tests keep the permissions that the project gives them. The probe needs one folder to read and one to write.
import { resolve } from "node:path";
import type { DenoConfig } from "../config.ts";
import { valuesOf, without } from "../script.ts";

type Grant = boolean | string[] | undefined;
interface Rule {
  allow?: Grant;
  deny?: Grant;
  ignore?: Grant;
}

const PERMISSION_FLAG = /^--((allow|deny|ignore)-(?!scripts)|permission-set)/;

/** The set that `-P` loads, and the folder that its paths are relative to. */
function permissionSet(
  name: string | undefined,
  configs: DenoConfig[],
): { set: Record<string, unknown>; folder: string } {
  const owner = name ? undefined : configs.find((config) => config.test?.permissions);
  const wanted = owner?.test?.permissions ?? (name || "default");
  if (typeof wanted !== "string") return { set: wanted, folder: owner?.folder ?? "" };
  const config = configs.find((each) => each.permissions?.[wanted]);
  return { set: config?.permissions?.[wanted] ?? {}, folder: config?.folder ?? "" };
}

function ruleOf(flags: string[], configs: DenoConfig[], kind: string): Rule {
  const names = valuesOf(flags, "--permission-set");
  const { set, folder } = names.length > 0 ? permissionSet(names.at(-1), configs) : { set: {}, folder: "" };
  const entry = (set[kind] ?? set.all) as Rule | Grant;
  const configured: Rule = entry && typeof entry === "object" && !Array.isArray(entry) ? entry : { allow: entry };
  // A flag takes the place of the set's entry, and a list takes the place of a flag that stands alone.
  function grantOf(verb: keyof Rule): Grant {
    const values = valuesOf(flags, `--${verb}-${kind}`);
    const listed = values.filter((value) => value !== undefined);
    if (values.length > 0) return listed.length > 0 ? listed : true;
    const grant = configured[verb];
    return Array.isArray(grant) ? grant.map((path) => escaped(resolve(folder, path))) : grant;
  }
  return { allow: flags.includes("--allow-all") || grantOf("allow"), deny: grantOf("deny"), ignore: grantOf("ignore") };
}

const escaped = (path: string): string => path.replaceAll(",", ",,");

function withAccess(flags: string[], configs: DenoConfig[], kind: "read" | "write", path: string): string[] {
  const { allow, deny, ignore } = ruleOf(flags, configs, kind);
  const isShut = deny === true || ignore === true;
  if (allow === true && !isShut) return flags;
  const rest = without(flags, `--allow-${kind}`);
  if (!isShut) return [...rest, `--allow-${kind}=${[...(Array.isArray(allow) ? allow : []), escaped(path)].join()}`];
  // To deny all would shut the probe out too. To allow nothing else leaves the tests just as shut out.
  const verbs = (["deny", "ignore"] as const).filter((verb) => ({ deny, ignore })[verb] === true);
  const others = rest.includes("--allow-all")
    ? ["read", "write", "net", "env", "sys", "run", "ffi", "import"]
        .filter((each) => each !== kind)
        .map((each) => `--allow-${each}`)
    : [];
  return [
    ...without(rest, "--allow-all", ...verbs.map((verb) => `--${verb}-${kind}`)),
    ...others,
    ...verbs.map((verb) => `--${verb}-${kind}=${escaped(path)}.none`),
    `--allow-${kind}=${escaped(path)}`,
  ];
}

/** Where the config has permissions for tests and no flag gives any, Deno would refuse to run, and ask for -P. */
export function withPermissionSet(flags: string[], configs: DenoConfig[]): string[] {
  const needsSet =
    configs.some((config) => config.test?.permissions) && !flags.some((flag) => PERMISSION_FLAG.test(flag));
  return needsSet ? [...flags, "--permission-set"] : flags;
}

export function withProbeAccess(flags: string[], configs: DenoConfig[], readable: string, writable: string): string[] {
  return withAccess(withAccess(flags, configs, "read", readable), configs, "write", writable);
}
