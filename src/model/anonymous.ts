// A function with no name and no binding goes by the call that it is passed to: `app.get("/pay")`.
// Release 0.1.0 called each of them `(anonymous)`, and what it stored still does.

export const ANONYMOUS = "(anonymous)";

/** For a name from the source. No other ends in a bracket. */
export function isAnonymous(name: string): boolean {
  return name.endsWith(")");
}

/** The name that 0.1.0 gave to a function parsed from the source. */
export function releasedName(name: string): string {
  return isAnonymous(name) ? ANONYMOUS : name;
}

/** Whether a name that was typed or stored means this function. `(anonymous)` means each of those. */
export function answersTo(name: string, wanted: string): boolean {
  return name === wanted || releasedName(name) === wanted;
}

/** A string as it stands in such a name. Names outlive `--no-source`, so prose and what may hold a password stay out. */
export function labelOf(text: string): string | undefined {
  return text.length <= 80 && !/[\p{Cc}@]|:\/\//u.test(text) ? JSON.stringify(text) : undefined;
}
