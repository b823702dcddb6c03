// A student's progress in the 4,096 characters that an LMS keeps.

const PREFIX = "tinylm1:";
const MOST_CHARACTERS = 4096;

/**
 * @typedef {[stamp: string, status: string, tries: number, hints: number, answer: string | null, beforeId?: 1]} Kept
 *   with null for an answer that there was no room for
 * @typedef {{changed: number, seen: string[], kept: Kept[]}} Suspended
 */

/**
 * Every mark fits. Of the answers, as many as can do, the shortest first.
 * @param {Suspended} state
 * @returns {Promise<{text: string, isWhole: boolean}>}
 */
export async function suspend(state) {
  const sorted = state.kept.toSorted((a, b) => (a[4]?.length ?? 0) - (b[4]?.length ?? 0));
  /** @param {number} count */
  const withAnswers = (count) =>
    packed({ ...state, kept: sorted.map((each, i) => i < count ? each : each.with(4, null)) });

  const whole = await withAnswers(sorted.length);
  if (whole.length <= MOST_CHARACTERS) {
    return {
      text: whole,
      isWhole: sorted.every((each) => each[4] !== null),
    };
  }
  let [fits, overflows] = [0, sorted.length];
  while (overflows - fits > 1) {
    const count = (fits + overflows) >> 1;
    if ((await withAnswers(count)).length <= MOST_CHARACTERS) fits = count;
    else overflows = count;
  }
  return { text: await withAnswers(fits), isWhole: false };
}

/**
 * @param {string} text
 * @returns {Promise<Suspended>} which is blank for a first visit, and for what cannot be read
 */
export async function restore(text) {
  try {
    if (!text.startsWith(PREFIX)) throw new SyntaxError();
    const bytes = Uint8Array.from(atob(text.slice(PREFIX.length)), (letter) => letter.charCodeAt(0));
    const { changed, seen, kept } = await through(bytes, new DecompressionStream("deflate")).json();
    return { changed: Number(changed), seen: [...seen], kept: kept.filter(Array.isArray) };
  } catch {
    return { changed: 0, seen: [], kept: [] };
  }
}

/** @param {object} state */
async function packed(state) {
  const bytes = await through(JSON.stringify(state), new CompressionStream("deflate")).arrayBuffer();
  return PREFIX + btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""));
}

/**
 * @param {BlobPart} data
 * @param {CompressionStream | DecompressionStream} stream
 */
function through(data, stream) {
  return new Response(new Blob([data]).stream().pipeThrough(stream));
}
