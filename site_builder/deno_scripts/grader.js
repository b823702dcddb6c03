// Run students' functions in one Pyodide, which is put back as it was for each student. See docs/exercises.md.
// It needs no permission: files and requests come on standard input, and each reply is a line of the output.

import { runInThisContext } from "node:vm";
import { Gate } from "./gate.js";

// Pyodide's Node.js path wants packages and permissions that are not here. As a worker it needs neither.
const deno = Deno;
delete globalThis.Deno;
delete globalThis.process;
globalThis.WorkerGlobalScope = self.constructor;
Object.defineProperty(globalThis, "location", { value: new URL("file:///") });

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/** @param {number} length */
function readExactly(length) {
  const bytes = new Uint8Array(length);
  for (let at = 0; at < length;) at += deno.stdin.readSync(bytes.subarray(at)) ?? deno.exit(0);
  return bytes;
}

function receive() {
  return readExactly(new DataView(readExactly(4).buffer).getUint32(0));
}

/** @param {object} message */
function send(message) {
  const bytes = encoder.encode(`${JSON.stringify(message)}\n`);
  for (let at = 0; at < bytes.length;) at += deno.stdout.writeSync(bytes.subarray(at));
}

const limits = JSON.parse(decoder.decode(receive()));
const [interpreter, boot, archive, program] = [receive(), receive(), receive(), receive()];
const gate = new Gate(limits);
const { bootPyodide } = await import("./boot.js");
const pyodide = await bootPyodide(Promise.resolve(interpreter), Promise.resolve(boot.buffer), (FS) => {
  FS.mkdir("/archives");
  FS.writeFile("/archives/everything", archive, { canOwn: true });
});
pyodide.runPython(decoder.decode(program));

const { memory, malloc, PyRun_SimpleString, __stack_pointer: stack } = gate.shut();
const inbox = malloc(limits.request + 1);
const clean = { memory: new Uint8Array(memory.buffer.slice(0)), stack: stack.value };
// Not through Pyodide's own API, which gives up for good when a call is cut short.
globalThis.runRequest = () => PyRun_SimpleString(inbox);

/**
 * @param {number} timeout in milliseconds
 * @returns {string} why the code did not come to its end, if it did not
 */
function run(timeout) {
  try {
    runInThisContext("runRequest()", { timeout });
    return "";
  } catch (error) {
    return error.code === "ERR_SCRIPT_EXECUTION_TIMEOUT" ? "time" : gate.refused ? "forbidden" : "crash";
  }
}

send({});
for (let owner = null;;) {
  const [{ student, milliseconds }, statement] = [JSON.parse(decoder.decode(receive())), receive()];
  const heap = new Uint8Array(memory.buffer);
  if (student !== owner) {
    heap.set(clean.memory);
    heap.fill(0, clean.memory.length);
    stack.value = clean.stack;
  }
  heap.set(statement, inbox);
  heap[inbox + statement.length] = 0;
  gate.reset();
  const stopped = run(milliseconds);
  owner = stopped ? null : student;
  // Memory never shrinks, and clearing a lot of it for every student costs more than a new process.
  const isSpent = memory.buffer.byteLength > 2 * clean.memory.length;
  send({ stopped, reply: gate.reply(), isSpent });
}
