// What can be known of one file of test code by reading it. Each part is worked out when it is first asked for.
import type { Node } from "web-tree-sitter";
import { groupBy } from "../../../model/lists.ts";
import type { Check } from "../../../model/test-evidence.ts";
import { endLineOf, lineOf, outermost, statementsOf } from "../../../source/languages/language.ts";
import { ancestorsOf, decoratorsOf, field, wholeOf } from "../../../source/python/nodes.ts";
import { type Assertion, assertionsIn } from "../../../test-syntax/python/assertions.ts";
import { Contacts, mockedIn, type Product, type Use } from "../../../test-syntax/python/contacts.ts";
import { importsIn } from "../../../test-syntax/python/imports.ts";
import { notesOfPython, type PlacedNotes } from "../../../test-syntax/python/notes.ts";
import { ownValuesOf } from "../../../test-syntax/python/own-values.ts";
import { type Lines, swallowingBlocks } from "../../../test-syntax/python/reach.ts";
import { strengthOf } from "../../../test-syntax/python/strength.ts";

const LONGEST_TEXT = 120;

export interface Site extends Assertion {
  check: Omit<Check, "count" | "swallowed">;
}

/** An outermost function or a method: a test, a fixture or a helper. */
export interface Definition extends Lines {
  code: TestCode;
  node: Node;
  name: string;
  sites: Site[];
  uses?: Use[];
  mocked?: string[];
  /** Where each of its own assertions ran, and no other. */
  ownValues?: { copies: string[] | undefined };
}

export class TestCode {
  readonly path: string;
  readonly imports: Map<string, string>;
  readonly definitions: Definition[];
  readonly swallowing: Lines[];
  readonly notes: PlacedNotes[];
  readonly #root: Node;
  readonly #product: Product;
  readonly #sitesByLine: Map<number, { site: Site }[]>;
  readonly #definitionsByLine = new Map<number, Definition>();
  #contacts: Contacts | undefined;

  /** `isProjects` tells whether a dotted name leads into the project, be it source or test code. */
  constructor(path: string, text: string, root: Node, product: Product, isProjects: (dotted: string) => boolean) {
    this.path = path;
    this.#root = root;
    this.#product = product;
    this.imports = importsIn(path, root);
    this.swallowing = /\b(except|suppress|return_exceptions|finally|Thread|(Base)?Exception)\b/.test(text)
      ? swallowingBlocks(root)
      : [];
    this.notes = notesOfPython(root, text);
    this.definitions = outermost(root, ["function_definition"]).map((node) => {
      const name = field(node, "name")?.text ?? "";
      return { code: this, node, name, line: lineOf(wholeOf(node)), endLine: endLineOf(node), sites: [] };
    });
    for (const definition of this.definitions)
      for (let line = definition.line; line <= definition.endLine; line++)
        this.#definitionsByLine.set(line, definition);

    const isLibrary = (name: string): boolean =>
      this.imports.has(name) && !isProjects(this.imports.get(name) as string);
    const sites = assertionsIn(root, isLibrary).map((assertion): Site => {
      const words = assertion.node.text.replace(/\s+/g, " ");
      const short =
        words.length > LONGEST_TEXT ? `${words.slice(0, LONGEST_TEXT).replace(/[\uD800-\uDBFF]$/, "")}…` : words;
      return { ...assertion, check: { file: path, line: assertion.line, text: short, ...strengthOf(assertion) } };
    });
    for (const site of sites) this.definitionAt(site.line)?.sites.push(site);
    const onLines = sites.flatMap((site) =>
      Array.from({ length: site.endLine - site.line + 1 }, (_, at) => ({ site, line: site.line + at })),
    );
    this.#sitesByLine = groupBy(onLines, ({ line }) => line);
  }

  get contacts(): Contacts {
    this.#contacts ??= new Contacts(this.#root, this.imports, this.#product);
    return this.#contacts;
  }

  sitesAt(line: number): Site[] {
    return this.#sitesByLine.get(line)?.map(({ site }) => site) ?? [];
  }

  definitionAt(line: number): Definition | undefined {
    return this.#definitionsByLine.get(line);
  }

  /** As `ownValuesOf`. `ran` are as a rule its own assertions, so that answer serves all its cases, and can be had early. */
  copiesIn(definition: Definition, ran: readonly Site[] = definition.sites): string[] | undefined {
    const isImported = (name: string): boolean => this.#product.below(this.imports.get(name) ?? "") !== undefined;
    const { node, sites } = definition;
    if (ran.length !== sites.length || ran.some((site, at) => site !== sites[at]))
      return ownValuesOf(node, ran, isImported);
    definition.ownValues ??= { copies: ownValuesOf(node, sites, isImported) };
    return definition.ownValues.copies;
  }

  /** With all that may give it its parameters: its classes' decorators, `pytestmark` and `pytest_generate_tests`. */
  usesOf(definition: Definition): Use[] {
    if (definition.uses) return definition.uses;
    const classes = ancestorsOf(definition.node).filter(({ type }) => type === "class_definition");
    const generators = this.definitions.filter(({ name }) => name === "pytest_generate_tests").map(({ node }) => node);
    const parts = [wholeOf(definition.node), ...classes.flatMap(decoratorsOf), ...generators];
    definition.uses = parts.flatMap((part) => this.contacts.usesIn(part));
    definition.mocked = parts.flatMap(mockedIn);
    // A subclass of the product's has its attributes, with no name to show it.
    const bases = classes.flatMap((each) => statementsOf(field(each, "superclasses")));
    if (this.contacts.filled.has("pytestmark")) definition.uses.push({ contact: "read-filled" });
    definition.uses.push(...bases.flatMap((base) => this.contacts.usesIn(base)));
    return definition.uses;
  }
}
