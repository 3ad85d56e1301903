// usage: speedscope.js FILE...   Checks the files against the schema that speedscope ships.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import Ajv from "ajv";

const schema = createRequire(import.meta.url)("speedscope/dist/release/file-format-schema.json");
const validate = new Ajv().compile(schema);
for (const path of process.argv.slice(2))
  assert(validate(JSON.parse(readFileSync(path, "utf8"))), JSON.stringify(validate.errors));
