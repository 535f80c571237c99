// The JSON Schema that editors read for proofline.config.json, from the same zod schema that checks it.
import { writeFileSync } from "node:fs";
import { z } from "zod";
import { configFileSchema } from "../../dist/config/parse.js";

const schema = { title: "Proofline config", ...z.toJSONSchema(configFileSchema, { io: "input", target: "draft-7" }) };
writeFileSync("dist/config.schema.json", `${JSON.stringify(schema, null, 2)}\n`);
