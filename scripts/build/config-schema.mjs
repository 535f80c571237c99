// The JSON Schema that editors read for proofline.config.json, from the same zod schema that checks it.
import { writeFileSync } from "node:fs";
import { z } from "zod";
import { configSchema } from "../../dist/model/config.js";

const schema = { title: "Proofline config", ...z.toJSONSchema(configSchema, { io: "input", target: "draft-7" }) };
writeFileSync("dist/config.schema.json", `${JSON.stringify(schema, null, 2)}\n`);
