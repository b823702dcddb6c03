/** @param {import("./lab.js").Lab} _lab */
export function offerSharing(_lab) {}
