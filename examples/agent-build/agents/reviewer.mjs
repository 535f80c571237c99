// Stands in for a model. It refuses a diff that reads files, as the design has only pure functions.
import { readFileSync } from "node:fs";

const readsFiles = /^\+.*node:fs/m.test(readFileSync(0, "utf8"));
console.log(readsFiles ? "The code reads files.\nVERDICT: FAIL" : "The diff follows the design.\nVERDICT: PASS");
