export default { test: { include: ["ucases/**/*_unit.ts"] } };
