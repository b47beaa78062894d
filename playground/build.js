// Builds the playground into `site/`: the engine as WebAssembly, and the page. With `--page`, only the page.

import { execFileSync, execSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const TARGET = "wasm32-unknown-unknown";
/** In bytes. The limits on nesting and on recursion keep a puzzle within it, and only the part in use takes memory. */
const STACK_SIZE = 64 << 20;

const folder = fileURLToPath(new URL(".", import.meta.url));
const site = join(folder, "site");

/**
 * Runs a program in the project's folder, and gives what it prints.
 * @param {string} program
 * @param {string[]} words
 */
function run(program, ...words) {
  return execFileSync(program, words, { cwd: join(folder, ".."), stdio: [0, "pipe", 2], encoding: "utf8" }).trim();
}

function buildEngine() {
  if (!existsSync(run("rustc", "--print", "target-libdir", "--target", TARGET))) {
    run("rustup", "target", "add", TARGET);
  }
  const flags = `--locked --lib --crate-type cdylib --no-default-features --features playground --target ${TARGET}`;
  run("cargo", "rustc", "--profile", "playground", ...flags.split(" "), "--", `-Clink-arg=-zstack-size=${STACK_SIZE}`);
  const { target_directory: target } = JSON.parse(run("cargo", "metadata", "--no-deps", "--format-version", "1"));
  copyFileSync(join(target, TARGET, "playground", "puzzle.wasm"), join(site, "puzzle.wasm"));
}

async function buildPage() {
  if (!existsSync(join(folder, "node_modules"))) {
    execSync("npm ci --no-audit --no-fund", { cwd: folder, stdio: "inherit" });
  }
  const { build } = await import("esbuild");
  const entryPoints = ["src/main.ts", "src/worker.ts", "src/style.css"];
  await build({ absWorkingDir: folder, entryPoints, outdir: site, bundle: true, minify: true, format: "esm" });
  copyFileSync(join(folder, "src", "index.html"), join(site, "index.html"));
}

mkdirSync(site, { recursive: true });
if (!process.argv.includes("--page")) {
  buildEngine();
}
await buildPage();
console.log(`The playground is in ${site}. Any file server can host it.`);
