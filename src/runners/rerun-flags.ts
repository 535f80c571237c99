/**
 * A run that only tries a failure again must not write over the reports of the first. Flags that `takeValues` matches
 * take the words after them, and `standAlone` ones take none.
 */
export function withoutFlags(args: readonly string[], takeValues: RegExp, standAlone: RegExp): string[] {
  let isValue = false;
  return args.filter((word) => {
    if (!word.startsWith("-")) return !isValue;
    const [name = ""] = word.split("=", 1);
    isValue = takeValues.test(word);
    return !takeValues.test(name) && !standAlone.test(name);
  });
}
