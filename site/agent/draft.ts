import { useEffect, useState } from "preact/hooks";
import { forget, recallJson, remember } from "../data/storage.ts";

/** What is being typed. The browser keeps it, so it outlasts a reload and needs no server. All tabs show the same. */
export function useDraft<Value>(name: string): [Value | undefined, (value?: Value) => void] {
  const key = `agent:${name}`;
  const [value, setValue] = useState(() => recallJson(key) as Value | undefined);
  useEffect(() => {
    const onStorage = (event: StorageEvent): void => {
      if (event.key?.endsWith(key)) setValue(recallJson(key) as Value | undefined);
    };
    addEventListener("storage", onStorage);
    return () => removeEventListener("storage", onStorage);
  }, [key]);
  function keep(next?: Value): void {
    if (next === undefined) forget(key);
    else remember(key, JSON.stringify(next));
    setValue(next);
  }
  return [value, keep];
}
