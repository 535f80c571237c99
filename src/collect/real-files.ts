// mock-fs replaces the native binding below `fs`, so even a function taken from `fs` early would write to its fake.
const NAMES = ["open", "close", "writeString"];

function findBinding(): Record<string, unknown> {
  if ("Deno" in globalThis) return {};
  const { noDeprecation } = process;
  try {
    // Asking is deprecated, which the project's own flags may make an error.
    Reflect.set(process, "noDeprecation", true);
    return (process as unknown as { binding(name: string): Record<string, unknown> }).binding("fs");
  } catch {
    // Where we cannot have it, neither can a mock.
    return {};
  } finally {
    if (noDeprecation === undefined) Reflect.deleteProperty(process, "noDeprecation");
    else Reflect.set(process, "noDeprecation", noDeprecation);
  }
}

const binding = findBinding();
const real = Object.fromEntries(NAMES.map((name) => [name, binding[name]]));

export function withRealFiles<T>(work: () => T): T {
  if (binding.writeString === real.writeString) return work();
  const theirs = Object.fromEntries(NAMES.map((name) => [name, binding[name]]));
  Object.assign(binding, real);
  try {
    return work();
  } finally {
    Object.assign(binding, theirs);
  }
}
