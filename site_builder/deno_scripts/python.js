// Start Pyodide with the folders of root/ as its own, run /job/main.py, and copy its /out to out/.

// Pyodide's Node.js path wants packages and permissions that are not here. As a worker it needs only fetch.
const deno = Deno;
delete globalThis.Deno;
delete globalThis.process;
globalThis.WorkerGlobalScope = self.constructor;
Object.defineProperty(globalThis, "location", { value: new URL(import.meta.url) });

const environment = JSON.parse(deno.readTextFileSync("environment.json"));
const { loadPyodide } = await import("./pyodide.mjs");
const { FS, runPython } = await loadPyodide({
  indexURL: "./",
  // Fixed hashes, and no timestamps in bytecode: the same sources give the same asset names.
  env: { PYTHONHASHSEED: "0", SOURCE_DATE_EPOCH: "1000000000", ...environment },
  fsInit(FS) {
    FS.mkdir("/out");
    for (const folder of deno.readDirSync("root")) {
      FS.mkdir(`/${folder.name}`);
      for (const { name } of deno.readDirSync(`root/${folder.name}`)) {
        FS.writeFile(`/${folder.name}/${name}`, deno.readFileSync(`root/${folder.name}/${name}`));
      }
    }
  },
});

try {
  runPython(deno.readTextFileSync("root/job/main.py"), { filename: "main.py" });
} catch (error) {
  console.error(error.message);
  deno.exit(1);
}
for (const name of FS.readdir("/out").filter((name) => !name.startsWith("."))) {
  deno.writeFileSync(`out/${name}`, FS.readFile(`/out/${name}`));
}
deno.exit(0); // Pyodide holds a message channel open
