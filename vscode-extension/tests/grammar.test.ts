import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as path from "node:path";
import { before, describe, it } from "node:test";
import * as oniguruma from "vscode-oniguruma";
import * as textmate from "vscode-textmate";
import manifest from "../package.json";

const markdown = "text.html.markdown";
const { grammars } = manifest.contributes;
let registry: textmate.Registry;

before(async () => {
  await oniguruma.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    getInjections: (scope) => grammars.filter(({ injectTo }) => injectTo?.includes(scope)).map((g) => g.scopeName),
    loadGrammar: (scopeName) => {
      const file = grammars.find((grammar) => grammar.scopeName === scopeName)?.path;
      // An empty grammar stands in for VS Code's Markdown; the tests in VS Code use the real one.
      const json = file
        ? readFileSync(path.join(__dirname, "..", file), "utf8")
        : JSON.stringify({ scopeName, patterns: [] });
      return Promise.resolve(textmate.parseRawGrammar(json, "grammar.json"));
    },
  });
});

/** The pieces of the text whose innermost scope starts with `scope`. */
async function piecesOf(text: string, scope: string, language = "source.mlir.slicewise"): Promise<string[]> {
  const grammar = await registry.loadGrammar(language);
  assert.ok(grammar);
  let state = textmate.INITIAL;
  return text.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens
      .filter(({ scopes }) => scopes.at(-1)?.startsWith(scope))
      .map(({ startIndex, endIndex }) => line.slice(startIndex, endIndex));
  });
}

describe("the MLIR grammar", () => {
  const cases: [what: string, text: string, scope: string, pieces: string[]][] = [
    ["values", "%0:2 = my.op %arg-1, %r#1", "variable.other.value", ["%0", "%arg-1", "%r#1"]],
    ["ops", '%0 = tensor.empty()\n"my.op"("a.b")\nreturn', "keyword.other", ["tensor.empty", '"my.op"', "return"]],
    ["attribute names", "{llvm.noalias = 1, index = 2}", "entity.other.attribute-name", ["llvm.noalias", "index"]],
    ["symbols", 'call @f::@"a b"()', "entity.name.function", ["@f", '@"a b"']],
    ["blocks", "cf.br ^bb1(%a : i1)", "entity.name.label", ["^bb1"]],
    ["dialect types", "tensor<4x!my.type<3>>", "entity.name.type", ["!my.type"]],
    ["aliases", "#map = #gpu.address_space<global>", "variable.other.constant", ["#map", "#gpu.address_space"]],
    ["types", "tensor<4x?xbf16>, f8E4M3FN, i32x, my_i8", "support.type", ["tensor", "bf16", "f8E4M3FN"]],
    ["nested shapes", "memref<2xvector<[4]xindex>>", "support.type", ["memref", "vector", "index"]],
    ["dimensions", "tensor<0x4x?xf32>, memref<*xi8>", "constant.numeric.dimension", ["0", "4", "?", "*"]],
    ["numbers", "dense<[1.5e-3, 0x7F, 12]> d0", "constant.numeric", ["1.5e-3", "0x7F", "12"]],
    ["attributes", "affine_map<(d0) -> (d0)> loc(unknown)", "support.function", ["affine_map", "loc"]],
    ["keywords", "scf.for %i = %a to %b step %c, total", "keyword.control", ["to", "step"]],
    ["escapes", String.raw`"a\"\0A\q"`, "constant.character.escape", [String.raw`\"`, String.raw`\0A`]],
    ["directives", "// slicewise-ignore: syntax", "keyword.other.directive", ["slicewise-ignore:"]],
    ["checks", "// A-NEXT: x\n// CHECK: y\n// COM: CHECK: z", "keyword.other.directive", ["A-NEXT:", "CHECK:"]],
    ["their variables", "// CHECK: %[[A:[a-z]+]] = f [[[$B]]] %c", "variable", ["A", "$B"]],
    ["their regexes", "// CHECK: %[[A:.*]] {{x|y}}\n// {{no}}", "string.regexp", [":.*", "{{x|y}}"]],
    ["no code in comments or strings", '"// %a" %b // %c', "variable", ["%b"]],
    ["code after an unclosed string", '"open\n%a', "variable", ["%a"]],
  ];
  for (const [what, text, scope, pieces] of cases) {
    it(`finds ${what}`, async () => {
      assert.deepEqual(await piecesOf(text, scope), pieces);
    });
  }

  it("takes the MLIR fences of Markdown, and no other text", async () => {
    const text = "%a\n```mlir\n%b\n```\n%c\n~~~~MLIR title\n%d\n~~~\n%e\n~~~~\n```mlirx\n%f\n```";
    assert.deepEqual(await piecesOf(text, "variable", markdown), ["%b", "%d", "%e"]);
  });
});
