import { createRequire } from "node:module";
import type Handlebars from "handlebars";
import { distPath } from "../system/package-files.ts";

type Templates = Record<string, Handlebars.TemplateDelegate>;
let templates: Templates | undefined;

function load(): Templates {
  const require = createRequire(import.meta.url);
  const runtime = require("handlebars/runtime.js") as typeof Handlebars;
  const specs = require(distPath("templates.cjs")) as Record<string, TemplateSpecification>;
  return Object.fromEntries(Object.entries(specs).map(([name, spec]) => [name, runtime.template(spec)]));
}

/** Fills `templates/<name>.hbs`. Every template is also a partial by the same name. */
export function renderTemplate(name: string, context: object): string {
  templates ??= load();
  const template = templates[name];
  if (!template) throw new Error(`There is no templates/${name}.hbs in this build.`);
  return template(context, { partials: templates });
}
