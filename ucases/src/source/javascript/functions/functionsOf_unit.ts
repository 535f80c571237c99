import { expect, test } from "vitest";
import { functionsOf } from "../../../../../src/source/javascript/functions.ts";
import { parseJavaScript } from "../../../../../src/source/javascript/parse.ts";

test.each([
  ["function total() { const inner = () => {}; }", "total"],
  ["export function f(a: 1): void; export function f(a) {}\ndeclare function g(): void;", "f"],
  ["export const Button = memo(forwardRef(function Inner() { return <b />; }));", "Button"],
  ["export default () => {};", "default"],
  ["export default function named() {}", "named"],
  [
    "class Cart { constructor() {} add() {} static of() {} #sum() {} onClick = () => {}; }",
    "Cart.constructor Cart.add Cart.of Cart.#sum Cart.onClick",
  ],
  ["class Cart { get size() {} set size(n) {} }", "Cart.size Cart.size"],
  ["const api = { get() {}, users: { list: () => {} } };", "api.get api.users.list"],
  ["namespace util { export function same() {} }", "util.same"],
  ["exports.a = () => {}; module.exports.b = function () {}; module.exports = { c() {} };", "a b c"],
  ["module.exports = function () {};", "default"],
  ["Router.prototype.on = function add() {};", "Router.on"],
  ["(() => {})(); app.listen(80, () => {});", "(anonymous) app.listen()"],
  [
    // biome-ignore-start lint/suspicious/noTemplateCurlyInString: it is source text
    'on("/pay", () => {}); on(`/${v}/pay`, async function () {}); on(PATHS.pay, () => {});',
    'on("/pay") on("/${v}/pay") on(PATHS.pay)',
    // biome-ignore-end lint/suspicious/noTemplateCurlyInString: it is source text
  ],
  ['app.get("/a", limit(10), wrap(db, () => {})).post("/b", () => {});', 'app.get("/a") app.post("/b")'],
  ['router.route("/a").get(() => {}).put(() => {});', 'router.route("/a").get() router.route("/a").put()'],
  ['program.command("build").description("Builds").action(() => {});', 'program.command("build").action()'],
  ['group("/api", [route("/a", () => {}), () => {}]);', 'route("/a") group("/api")'],
  ['connect("postgres://me:secret@db", () => {});', "connect()"],
  ['on("/a", function pay() {}); const server = on("/b", () => {}); on("/c", { get() {} });', "pay server get"],
])("%s holds %s", (text, names) => {
  expect(functionsOf(parseJavaScript("a.tsx", text)).map((each) => each.name)).toEqual(names.split(" "));
});
