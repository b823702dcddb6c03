/** @param {import("./lab.js").Lab} _lab */
export function offerExports(_lab) {}
