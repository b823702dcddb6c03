// A model's files from the Hugging Face Hub: one plain request each, since a class shares the Hub's allowance.

import { requested } from "../python/download.js";
import { arrivedOf } from "./arrived.js";
import { Larger, ModelError } from "./errors.js";
import { resumed, startOf } from "./resuming.js";

/** @import { Bytes } from "../python/download.js" */
/** @import { Source } from "./reading.js" */

const BY_STATUS = {
  401: "unauthorised",
  403: "unauthorised",
  404: "not-found",
  416: "changed",
  429: "rate-limited",
};
const USUAL_TOKENIZER = 2e6;
const LEEWAY = 1.05; // a file may have changed a little since its size was noted

/**
 * @typedef {object} Terms
 * @property {number} allowance the bytes that the reader has agreed to
 * @property {boolean} isSizeKnown
 * @property {AbortSignal} signal
 * @property {(bytes: number) => void} onBytes
 * @property {(size: number) => void} onSize
 */

/**
 * @param {string} name
 * @param {Terms} terms
 * @returns {Source}
 */
export function fromHub(name, { allowance, isSizeKnown, signal, onBytes, onSize }) {
  let promised = 0;

  /**
   * The Hub is told nothing of the page, and the browser's cache is spared a second copy.
   * @param {string} file
   * @param {string} method
   * @param {number} [start]
   */
  function request(file, method, start = 0) {
    const url = new URL(`https://huggingface.co/${name}/resolve/main/${file}`);
    return requested(url, {
      method,
      headers: start ? { Range: `bytes=${start}-` } : {}, // this simple form needs no preflight
      signal,
      credentials: "omit",
      referrerPolicy: "no-referrer",
      cache: "no-store",
    });
  }

  /** @param {string} file */
  async function measure(file) {
    const { response } = await request(file, "HEAD").catch(() => ({ response: null }));
    return response?.ok ? lengthOf(response) : 0;
  }

  /**
   * @param {string} file
   * @param {number} from
   * @returns {Promise<import("./resuming.js").Body>}
   */
  async function open(file, from) {
    const { response, chunks } = await request(file, "GET", from).catch(() => {
      signal.throwIfAborted();
      throw new ModelError("unreachable");
    });
    const [start, length] = [response.status === 206 ? from : 0, lengthOf(response)];
    if (response.ok) {
      return { start, fileSize: length && start + length, chunks: whole(chunks, length, file) };
    }
    response.body?.cancel().catch(() => {});
    const code = BY_STATUS[/** @type {keyof typeof BY_STATUS} */ (response.status)];
    throw code ? new ModelError(code, file) : new ModelError("hub-failed", String(response.status));
  }

  return async (file, { expected }) => {
    if (expected && !isSizeKnown) {
      const [weights, tokenizer] = await Promise.all(["model.safetensors", "tokenizer.json"].map(measure));
      const size = promised + (weights || expected) + (tokenizer || USUAL_TOKENIZER);
      if (size > allowance) throw new Larger(size);
      isSizeKnown = true;
      onSize(size);
    }
    const isWeights = file.endsWith(".safetensors");
    const earlier = isWeights ? startOf(file, await arrivedOf(name)) : [];
    const body = earlier.length ? null : await open(file, 0).catch((error) => {
      if (error.code !== "not-found" || file === "config.json") throw error;
    });
    if (body === undefined) return null;
    const fileSize = (body ?? earlier[0]).fileSize ?? 0;
    if ((promised += fileSize) > allowance * LEEWAY + USUAL_TOKENIZER) throw new Larger(promised);
    if (body && !isWeights) return counted(body.chunks, onBytes);
    const about = { model: name, file, fileSize };
    return counted(resumed(about, body ?? earlier, (start) => open(file, start)), onBytes);
  };
}

/** @param {Response} response */
function lengthOf(response) {
  return Number(response.headers.get("Content-Length")) || 0;
}

/**
 * @param {AsyncIterable<Bytes>} chunks
 * @param {number} length
 * @param {string} file
 */
async function* whole(chunks, length, file) {
  try {
    for await (const chunk of chunks) {
      length -= chunk.length;
      yield chunk;
    }
  } catch {
    throw new ModelError("cut", file);
  }
  if (length > 0) throw new ModelError("cut", file);
}

/**
 * @param {AsyncIterable<Bytes>} chunks
 * @param {(bytes: number) => void} onBytes
 */
async function* counted(chunks, onBytes) {
  for await (const chunk of chunks) {
    onBytes(chunk.length);
    yield chunk;
  }
}
