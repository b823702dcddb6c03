// Run job/main.py in Pyodide, with the files of job/ in /job, and copy what it leaves in /out to out/.

// Pyodide's Node.js path wants packages and permissions that are not here. As a worker it needs only fetch.
const deno = Deno;
delete globalThis.Deno;
delete globalThis.process;
globalThis.WorkerGlobalScope = self.constructor;
Object.defineProperty(globalThis, "location", { value: new URL(import.meta.url) });

const { loadPyodide } = await import("./pyodide.mjs");
const { FS, runPython } = await loadPyodide({
  indexURL: "./",
  // Fixed hashes, and no timestamps in bytecode: the same sources give the same asset names.
  env: { PYTHONHASHSEED: "0", SOURCE_DATE_EPOCH: "1000000000" },
});

FS.mkdir("/job");
FS.mkdir("/out");
for (const { name } of deno.readDirSync("job")) {
  FS.writeFile(`/job/${name}`, deno.readFileSync(`job/${name}`));
}
try {
  runPython(deno.readTextFileSync("job/main.py"), { filename: "main.py" });
} catch (error) {
  console.error(error.message);
  deno.exit(1);
}
for (const name of FS.readdir("/out").filter((name) => !name.startsWith("."))) {
  deno.writeFileSync(`out/${name}`, FS.readFile(`/out/${name}`));
}
deno.exit(0); // Pyodide holds a message channel open
