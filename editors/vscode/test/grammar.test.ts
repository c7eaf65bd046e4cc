// Runs the grammar on the tokenizer that VS Code uses.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry } from "vscode-textmate";

const registry = new Registry({
  onigLib: readFile(require.resolve("vscode-oniguruma/release/onig.wasm"))
    .then(loadWASM)
    .then(() => ({ createOnigScanner, createOnigString })),
  loadGrammar: async () => parseRawGrammar(await readFile("language/grammar.json", "utf8"), "grammar.json"),
});

/** Checks the innermost scope of each named token, and that the text leaves nothing open for the next line. */
async function check(lines: string[], expected: Record<string, string>): Promise<void> {
  const grammar = await registry.loadGrammar("source.terraform");
  assert.ok(grammar);
  const scopes = new Map<string, string | undefined>();
  let state = INITIAL;
  for (const line of lines) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    for (const token of tokens) {
      scopes.set(line.slice(token.startIndex, token.endIndex).trim(), token.scopes.at(-1)?.replace(/\.terraform$/, ""));
    }
    state = ruleStack;
  }
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((text) => [text, scopes.get(text)])), expected);
  assert.equal(state.depth, 1);
}

test("blocks, labels and arguments", () =>
  check(['resource "kafka_acl" café {', "  lifecycle { prevent_destroy = true }", "  max-size = 1.5e3", "}"], {
    resource: "storage.type.block",
    '"kafka_acl"': "entity.name.type.label",
    café: "entity.name.type.label",
    lifecycle: "storage.type.block",
    prevent_destroy: "variable.other.property",
    true: "constant.language",
    "max-size": "variable.other.property",
    "1.5e3": "constant.numeric",
  }));

test("a word is a keyword only where it acts as one", () =>
  check(["a = {", "  for key in { if = true-ish } : key => var.null...", "}", "b = list(string)"], {
    for: "keyword.control",
    in: "keyword.control",
    if: "variable.other.property",
    key: "variable.other.readwrite",
    "true-ish": "variable.other.readwrite",
    var: "variable.language",
    null: "variable.other.member",
    "...": "keyword.operator",
    list: "support.type",
    string: "support.type",
  }));

test("templates nest", () =>
  check(['a = "outer ${provider::aws::arn_parse({ k = "inner } ${local.deep}" })} tail"'], {
    outer: "string.quoted.double",
    "provider::aws::arn_parse": "support.function",
    "inner }": "string.quoted.double",
    deep: "variable.other.member",
    tail: "string.quoted.double",
  }));

test("escapes open nothing", () =>
  check(['a = "$${first} %%{second} \\" \\u00e9 \\q \\\\"', "b = 1"], {
    "$${": "constant.character.escape",
    "first}": "string.quoted.double",
    "second}": "string.quoted.double",
    "\\u00e9": "constant.character.escape",
    "\\q": "invalid.illegal.escape",
    b: "variable.other.property",
  }));

test("a heredoc ends only at its own marker", () =>
  check(
    ["a = trimspace(<<-END", '  # "text\\q', "  ENDING", "  %{~ if on ~}${value}%{ endif }", "  END", ")", "b = 1"],
    {
      '# "text\\q': "string.unquoted.heredoc",
      ENDING: "string.unquoted.heredoc",
      if: "keyword.control",
      value: "variable.other.readwrite",
      endif: "keyword.control",
      END: "keyword.control.heredoc",
      b: "variable.other.property",
    },
  ));

test("a heredoc inside a heredoc", () =>
  check(["a = <<OUTER", "${<<INNER", "deep", "INNER", "}", "shallow", "OUTER", "b = 1"], {
    deep: "string.unquoted.heredoc",
    shallow: "string.unquoted.heredoc",
    b: "variable.other.property",
  }));

test("comments hide quotes, and quotes hide comments", () =>
  check(['a = "http://host/*#" # "{', "b = 4 / 2 // <<END", "c = /* first", 'second " */ 3'], {
    "http://host/*#": "string.quoted.double",
    '# "{': "comment.line.number-sign",
    "/": "keyword.operator",
    "// <<END": "comment.line.double-slash",
    'second "': "comment.block",
    "3": "constant.numeric",
  }));

test("a half-typed line does not colour the next", () =>
  check(['resource "open', "locals {", '  a = "unclosed', "  b = var.", "  c = 1", "}"], {
    locals: "storage.type.block",
    unclosed: "string.quoted.double",
    b: "variable.other.property",
    c: "variable.other.property",
  }));
