// Run esbuild on the sources in job.json, and write out/bundle.

import * as esbuild from "./esbuild.js";

const { sources, options } = JSON.parse(await Deno.readTextFile("job.json"));

/** esbuild's WebAssembly build has no file system. */
const fromSources = {
  name: "sources",
  setup(build) {
    build.onResolve({ filter: /.*/ }, ({ path, importer, kind }) => {
      if (kind === "url-token" || /^(node:|ws$)/.test(path)) return { path, external: true };
      const isRelative = path.startsWith(".") || kind === "import-rule";
      const name = isRelative ? decodeURI(new URL(path, `file:///${importer}`).pathname.slice(1)) : path;
      return name in sources ? { path: name, namespace: "web" } : { errors: [{ text: `No file ${name}` }] };
    });
    build.onLoad({ filter: /.*/ }, ({ path }) => ({
      contents: sources[path],
      loader: path.endsWith(".css") ? "css" : "js",
    }));
  },
};

const wasmModule = await WebAssembly.compile(await Deno.readFile("esbuild.wasm"));
await esbuild.initialize({ wasmModule, worker: false });
try {
  const settings = { bundle: true, minify: true, write: false, logLevel: "silent", plugins: [fromSources] };
  const { outputFiles } = await esbuild.build({ ...settings, ...options });
  await Deno.writeFile("out/bundle", outputFiles[0].contents);
} catch (error) {
  console.error(error.message);
  Deno.exit(1);
}
Deno.exit(0); // esbuild's timers would keep the process alive
