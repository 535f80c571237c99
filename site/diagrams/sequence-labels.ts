// Mermaid centres a label on its arrow, where it runs through the bars of the columns that the arrow passes.

/** Mermaid's own, as the picture is not yet in the page and cannot be measured there. */
const FONT = '13px Arimo, Arial, "Liberation Sans", Helvetica, sans-serif';
const MARGIN = 14;

const numberOf = (element: Element, name: string): number => Number(element.getAttribute(name));

/** Moves each label into the last gap before its arrow's head, and shortens one that does not fit. */
export function placeLabels(svg: SVGSVGElement): void {
  const ruler = document.createElement("canvas").getContext("2d");
  if (ruler) ruler.font = FONT;
  const lifelines = [...svg.querySelectorAll(".actor-line")].map((line) => numberOf(line, "x1"));
  for (const message of svg.querySelectorAll(".message")) {
    const label = message.querySelector("text");
    const arrow = message.querySelector("line");
    if (!label || !arrow) continue;
    const head = numberOf(arrow, "x2");
    const direction = Math.sign(head - numberOf(arrow, "x1"));
    const gap = Math.min(...lifelines.map((x) => (head - x) * direction).filter((distance) => distance > 0));
    label.setAttribute("x", `${head - (direction * gap) / 2}`);
    const characters = [...(label.textContent ?? "")];
    for (let cut = 2; ruler && cut < characters.length; cut++) {
      if (ruler.measureText(label.textContent ?? "").width <= gap - MARGIN) break;
      label.textContent = `…${characters.slice(cut).join("")}`;
    }
  }
}
