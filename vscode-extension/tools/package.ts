// Builds the .vsix from a temporary folder, so that it holds only what is copied there. scripts/vsix runs this.
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import * as fs from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { parseArgs } from "node:util";
import * as zlib from "node:zlib";
import which from "which";
import manifest from "../package.json";

const source = path.dirname(__dirname);
const root = path.dirname(source);
const usage = "usage: scripts/vsix [--output FILE] [--uncompressed] [--server DIR --target PLATFORM]";

/** The settings editor offers the rules by name. Each rule has a page, so the manifest need not repeat them. */
async function packedManifest(): Promise<object> {
  const rules = (await fs.readdir(path.join(root, "docs/rules"))).map((page) => path.basename(page, ".md"));
  const packed = structuredClone(manifest);
  for (const [name, setting] of Object.entries(packed.contributes.configuration.properties)) {
    if (name.startsWith("slicewise.rules.")) {
      Object.assign(setting, { items: { type: "string", enum: rules } });
    }
  }
  return { ...packed, scripts: undefined, dependencies: undefined, devDependencies: undefined };
}

/** The licences of the bundled libraries ask for their text to go along. */
async function noticesOf(bundledFiles: string[]): Promise<string> {
  const libraries = new Set(bundledFiles.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  let notices = "";
  for (const library of [...libraries].sort()) {
    const folder = path.join(source, library);
    const licence = (await fs.readdir(folder)).find((file) => /^licen[cs]e/i.test(file));
    if (!licence) {
      throw new Error(`${library} has no licence file`);
    }
    notices += `===== ${path.basename(library)}\n\n${await fs.readFile(path.join(folder, licence), "utf8")}\n`;
  }
  return notices;
}

async function stageExtension(stage: string): Promise<void> {
  const { metafile } = await build({
    absWorkingDir: source,
    entryPoints: ["src/extension.ts"],
    outfile: path.join(stage, manifest.main),
    bundle: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
    metafile: true,
  });
  await build({
    absWorkingDir: source,
    entryPoints: ["webview/heatMap.ts", "webview/heatMap.css"],
    outdir: stage,
    bundle: true,
  });
  for (const name of ["language", "slicewise.schema.json", "README.md", "../LICENSE"]) {
    await fs.cp(path.join(source, name), path.join(stage, path.basename(name)), { recursive: true });
  }
  await fs.writeFile(path.join(stage, "ThirdPartyNotices.txt"), await noticesOf(Object.keys(metafile.inputs)));
  await fs.writeFile(path.join(stage, "package.json"), JSON.stringify(await packedManifest(), null, 2));
  // Without this file, vsce warns that nothing was left out.
  await fs.writeFile(path.join(stage, ".vscodeignore"), "");
}

/** vsce has no option for this, but its zip library has. That library's own CRC is slow, too. */
function turnOffCompression(): void {
  type AddFile = (this: unknown, file: string, name: string, options: object) => void;
  const load = createRequire(require.resolve("@vscode/vsce"));
  const zip = (load("yazl") as { ZipFile: { prototype: { addFile: AddFile } } }).ZipFile.prototype;
  const { addFile } = zip;
  zip.addFile = function (file, name, options) {
    addFile.call(this, file, name, { ...options, compress: false });
  };
  if ("crc32" in zlib) {
    Object.assign(load("buffer-crc32") as object, { unsigned: zlib.crc32 });
  }
}

async function main(): Promise<void> {
  const { output, server, target, uncompressed, help } = parseArgs({
    options: {
      output: { type: "string" },
      server: { type: "string" },
      target: { type: "string" },
      uncompressed: { type: "boolean" },
      help: { type: "boolean", short: "h" },
    },
  }).values;
  if (help) {
    console.log(usage);
    return;
  }
  if ((server === undefined) !== (target === undefined)) {
    throw new Error("--server and --target go together, since a server runs on one platform");
  }
  if (server !== undefined && !(await which(path.resolve(server, "bin/slicewise"), { nothrow: true }))) {
    throw new Error(`--server: ${server} has no executable bin/slicewise`);
  }
  if (uncompressed) {
    turnOffCompression();
  }
  const packagePath = path.resolve(output ?? path.join(root, "build", `slicewise${target ? `-${target}` : ""}.vsix`));
  await fs.mkdir(path.dirname(packagePath), { recursive: true });
  const stage = await fs.mkdtemp(path.join(tmpdir(), "slicewise-vsix-"));
  try {
    await stageExtension(stage);
    if (server !== undefined) {
      // A .vsix keeps a file's mode, but cannot hold a link.
      await fs.cp(server, path.join(stage, "server"), { recursive: true, dereference: true });
    }
    await createVSIX({ cwd: stage, packagePath, target, dependencies: false, allowMissingRepository: true });
  } finally {
    await fs.rm(stage, { recursive: true });
  }
}

main().catch((error: unknown) => {
  console.error(`scripts/vsix: ${error instanceof Error ? error.message : String(error)}\n${usage}`);
  process.exitCode = 2;
});
