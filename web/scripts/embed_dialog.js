/** @param {import("./lab.js").Lab} _lab */
export function offerEmbeds(_lab) {}
