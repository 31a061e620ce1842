// Gathers the extension in a folder (dist, or the first argument) and packs it as ocsl.vsix there.

const fs = require("node:fs");
const path = require("node:path");
const { createVSIX } = require("@vscode/vsce");
const esbuild = require("esbuild");

const output = path.resolve(process.argv[2] ?? path.join(__dirname, "dist"));
const staged = path.join(output, "extension");
const { scripts, devDependencies, ...manifest } = require("./package.json");
const COPIES = {
  "../../grammar/ocsl.tmbundle/Syntaxes/ocsl.tmLanguage": "ocsl.tmLanguage",
  "../../LICENSE": "LICENSE.txt",
  "README.md": "readme.md",
  "language-configuration.json": "language-configuration.json",
  "snippets.json": "snippets.json",
};

// The licences of the packages that are bundled into extension.js, which must travel with it.
function notices(inputs) {
  const folders = new Set(inputs.map((input) => input.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0]).filter(Boolean));
  return [...folders].sort().map((folder) => {
    const home = path.resolve(__dirname, folder);
    const licence = fs.readdirSync(home).find((name) => /^licen[cs]e/i.test(name));
    return `${path.basename(home)}\n\n${fs.readFileSync(path.join(home, licence), "utf8")}`;
  });
}

async function build() {
  fs.rmSync(staged, { recursive: true, force: true });
  const { metafile } = await esbuild.build({
    absWorkingDir: __dirname,
    entryPoints: ["extension.js"],
    outdir: staged,
    bundle: true,
    minify: true,
    metafile: true,
    platform: "node",
    target: "node18",
    external: ["vscode"],
  });
  for (const [from, to] of Object.entries(COPIES)) {
    fs.copyFileSync(path.join(__dirname, from), path.join(staged, to));
  }
  fs.writeFileSync(path.join(staged, "NOTICES.txt"), notices(Object.keys(metafile.inputs)).join("\n\n"));
  const files = fs.readdirSync(staged);
  fs.writeFileSync(path.join(staged, "package.json"), JSON.stringify({ ...manifest, files }, null, 2));
  const packagePath = path.join(output, "ocsl.vsix");
  await createVSIX({ cwd: staged, packagePath, dependencies: false, allowMissingRepository: true });
}

build().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
