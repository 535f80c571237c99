// Decides where a module's probes go, and writes down which points of the source each stands for.
import type { Node } from "oxc-parser";
import { isComponent } from "../../source/javascript/component.ts";
import { outlineOf } from "../../source/javascript/outline.ts";
import type { Point, Points } from "../../source/javascript/sites.ts";
import { namePath, unwrap } from "../../source/javascript/walk.ts";
import type { PointPlan, ProductPlan } from "./plans.ts";
import type { Placing } from "./product.ts";
import { entryOf, regionsOf } from "./regions.ts";
import type { TiedSource, Ties } from "./tie.ts";
import { planTrace } from "./trace-plan.ts";

const DECLARES = /Declaration$|^EmptyStatement$|^TSExportAssignment$/;

/** Whether loading does something that a test could observe, beyond defining exports. */
function hasEffect(statement: Node): boolean {
  if (statement.type !== "ExpressionStatement") return !DECLARES.test(statement.type);
  const expression = unwrap(statement.expression);
  if (expression.type === "Literal") return false;
  const target = expression.type === "AssignmentExpression" ? namePath(expression.left) : undefined;
  if (target) return ["globalThis", "global", "window", "self", "process", "document"].includes(target[0] as string);
  return !(
    expression.type === "CallExpression" && expression.arguments.some((each) => namePath(each)?.[0] === "exports")
  );
}

/** The entries of the functions that a component's compiler made for it: they run when it is set up or drawn. */
function renderPointsOf(compiled: Points, { functions }: Ties): Point[] {
  const own = new Set(functions.values());
  return regionsOf(compiled).all.flatMap((region) => {
    const { body, parent } = region;
    const isMade = body && !own.has(body) && !parent?.within && body.node.type !== "ArrowFunctionExpression";
    return (isMade && entryOf(region)?.point) || [];
  });
}

export function planProduct(
  compiled: Points,
  sources: TiedSource[],
  trace: boolean,
): { plan: ProductPlan; placing: Omit<Placing, "key"> } {
  const stands = new Map<Point, PointPlan[]>();
  sources.forEach(({ points, ties }, file) => {
    for (const point of points.points) {
      const twins = point.form === "markup" ? renderPointsOf(compiled, ties) : [ties.points.get(point)];
      for (const twin of twins)
        if (twin) stands.set(twin, [...(stands.get(twin) ?? []), [file, point.line, point.function, point.branch]]);
    }
  });
  const probed = compiled.points.filter((point) => stands.has(point));
  const files = sources.map(({ parsed, points }) => outlineOf(parsed, points));
  const { callees, traced } = trace ? planTrace(compiled, sources, files) : {};
  return {
    plan: { kind: "product", files, callees, points: probed.map((point) => stands.get(point) as PointPlan[]) },
    placing: {
      paths: files.map(({ path }) => path),
      // A component's script runs for each instance, and not on load.
      effects: sources.some(({ parsed }) => !isComponent(parsed.path) && parsed.program.body.some(hasEffect)),
      probes: new Map(probed.map((point, at) => [point, at])),
      traced,
    },
  };
}
