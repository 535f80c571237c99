// Mermaid with only the two diagram types that a report draws. The page runs this when it first shows a diagram.
import { flowchart } from "@mermaid-js/diagram-flowchart";
import { sequence } from "@mermaid-js/diagram-sequence";
import mermaid from "mermaid/slim";

export type Draw = (id: string, source: string) => Promise<{ svg: string; width: number }>;

mermaid.initialize({
  startOnLoad: false,
  securityLevel: "strict",
  theme: "base",
  themeVariables: { fontSize: "13px" },
  flowchart: { nodeSpacing: 16, rankSpacing: 110, wrappingWidth: 360, padding: 8 },
  sequence: { mirrorActors: false, height: 34 },
});
const registered = mermaid.registerPlugins([flowchart, sequence]);

const draw: Draw = async (id, source) => {
  await registered;
  return mermaid.render(id, source);
};
Object.assign(document.currentScript as HTMLScriptElement, { draw });
