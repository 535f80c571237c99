import type { Contact } from "./test-evidence.ts";

/** Each follows "It". */
export const CONTACT_WORDS: Record<Contact, string> = {
  "read-export": "read a value that the product exports",
  constructed: "constructed a product class",
  "read-filled": "read a variable that product code filled earlier",
  "loaded-module": "loaded a product module",
  "ignored-code": "ran code that is left out of coverage",
  "child-process": "started a child process",
  network: "used the network",
  "read-file": "read a file that changed during the run",
  types: "tests types",
};
