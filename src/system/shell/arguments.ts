export interface Arguments {
  operands: string[];
  /** Whether any of these options was given. */
  has(...names: string[]): boolean;
  values(...names: string[]): string[];
}

/** Reads arguments as getopt does. `valued` names, with spaces between, the options that take a value. */
export function parseArguments(args: readonly string[], valued = "", stopAtOperand = false): Arguments {
  const takesValue = new Set(valued.split(" "));
  const options: [name: string, value?: string][] = [];
  const operands: string[] = [];
  const rest = [...args];
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    if (arg === "--") operands.push(...rest.splice(0));
    else if (!/^-./.test(arg)) operands.push(arg, ...(stopAtOperand ? rest.splice(0) : []));
    else if (arg.startsWith("--")) {
      const [name = "", value] = arg.slice(2).split(/=(.*)/s);
      options.push([name, value ?? (takesValue.has(name) ? rest.shift() : undefined)]);
    } else {
      for (let at = 1; at < arg.length; at++) {
        const name = arg[at] as string;
        options.push([name, takesValue.has(name) ? arg.slice(at + 1) || rest.shift() : undefined]);
        if (takesValue.has(name)) break;
      }
    }
  }
  return {
    operands,
    has: (...names) => options.some(([name]) => names.includes(name)),
    values: (...names) =>
      options.flatMap(([name, value]) => (names.includes(name) && value !== undefined ? value : [])),
  };
}

/** A table's rows, from keys that hold several names each. */
export function byName<Value>(rows: Record<string, Value>): [string, Value][] {
  return Object.entries(rows).flatMap(([names, value]) =>
    names.split(" ").map((name): [string, Value] => [name, value]),
  );
}
