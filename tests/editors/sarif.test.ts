// Holds `--format sarif` against the schema of SARIF 2.1.0.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import schema from "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json";
import Ajv from "ajv";
import draft4 from "ajv/lib/refs/json-schema-draft-04.json";

void test("a log with fixes, related places and odd paths is valid", (context) => {
  const project = mkdtempSync(join(tmpdir(), "devirt-sarif-"));
  context.after(() => rmSync(project, { recursive: true }));
  cpSync(join(import.meta.dirname, "../../samples/shapes"), join(project, "c++: 100% [géo]"), { recursive: true });
  const options = ["check", project, "--world", "closed", "--select", "all", "--format", "sarif"];
  const { stdout } = spawnSync(process.env.DEVIRT ?? "target/debug/devirt", options, { encoding: "utf8" });
  assert.ok(stdout.includes("artifactChanges") && stdout.includes("this call becomes direct"), stdout);

  const validator = new Ajv({ schemaId: "auto", format: "full", allErrors: true }).addMetaSchema(draft4);
  assert.equal(validator.validate(schema, JSON.parse(stdout)), true, validator.errorsText());
  assert.equal(validator.validate(schema, JSON.parse(stdout.replace('"note"', '"hint"'))), false);
});
