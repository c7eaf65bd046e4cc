// Builds a .vsix with the server inside.
//
//   --server FILE    an already built server; without it, one is built for this machine
//   --target NAME    the VS Code platform that the server runs on, such as darwin-arm64
//   --out FILE       instead of tf-analyzer-TARGET.vsix beside package.json

import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const extension = path.dirname(import.meta.dirname);
const project = path.resolve(extension, "../..");
const host = `${process.platform}-${process.arch}`;

const { values: options } = parseArgs({
  options: { server: { type: "string" }, target: { type: "string", default: host }, out: { type: "string" } },
});
if (options.target !== host && !options.server) {
  throw new Error(`--target ${options.target} needs --server, with a server built for that platform`);
}
const executable = options.target.startsWith("win32") ? "tf-analyzer.exe" : "tf-analyzer";

/**
 * npm runs scripts from the package's folder; arguments are relative to where the user ran npm.
 * @param {string} file
 */
function fromCaller(file) {
  return path.resolve(process.env.INIT_CWD ?? ".", file);
}

function buildServer() {
  const output = path.resolve(project, process.env.CARGO_TARGET_DIR ?? "target");
  execFileSync("cargo", ["build", "--release", "--locked", "--target-dir", output], { cwd: project, stdio: "inherit" });
  return path.join(output, "release", executable);
}

/**
 * @typedef {{ additionalProperties: object, properties?: Record<string, object> }} RulesSetting
 * @typedef {{ contributes: { configuration: { properties: { "tf-analyzer.rules": RulesSetting } } } }} Manifest
 */

/**
 * The manifest, in which the setting `tf-analyzer.rules` lists every code that the server has.
 * @param {string} server
 */
function manifestFor(server) {
  /** @type {unknown} */
  const parsed = JSON.parse(readFileSync(path.join(extension, "package.json"), "utf8"));
  const manifest = /** @type {Manifest} */ (parsed);
  const setting = manifest.contributes.configuration.properties["tf-analyzer.rules"];
  // A server for another platform cannot be asked.
  const rules = options.target === host ? execFileSync(server, ["explain"], { cwd: staged, encoding: "utf8" }) : "";
  setting.properties = {};
  for (const [, code = "", summary] of rules.matchAll(/^(\S+) +\w+ +(.*)$/gm)) {
    setting.properties[code] = { ...setting.additionalProperties, description: summary };
  }
  return JSON.stringify(manifest);
}

const server = options.server ? fromCaller(options.server) : buildServer();

const staged = mkdtempSync(path.join(tmpdir(), "tf-analyzer-vsix-"));
const dist = path.join(staged, "dist");
process.on("exit", () => {
  rmSync(staged, { recursive: true, force: true });
});

writeFileSync(path.join(staged, "package.json"), manifestFor(server));
for (const name of ["language", "README.md"]) {
  cpSync(path.join(extension, name), path.join(staged, name), { recursive: true });
}
await build({
  entryPoints: [path.join(extension, "src/extension.ts")],
  outdir: dist,
  bundle: true,
  minify: true,
  platform: "node",
  external: ["vscode"],
});
copyFileSync(server, path.join(dist, executable));
chmodSync(path.join(dist, executable), 0o755);
copyFileSync(path.join(project, "LICENSE"), path.join(staged, "LICENSE"));

await createVSIX({
  cwd: staged,
  packagePath: options.out ? fromCaller(options.out) : path.join(extension, `tf-analyzer-${options.target}.vsix`),
  target: options.target,
  dependencies: false,
  allowMissingRepository: true,
});
