// The HTML that a teacher pastes.

/**
 * @param {URL} site
 * @param {string} figure
 * @param {URLSearchParams} options
 * @param {string} link the state, or "" for the figure's example
 */
export function embedAddress(site, figure, options, link) {
  const address = new URL(`embed/${figure}.html`, site);
  address.search = String(options).replaceAll("%2C", ",");
  // Python's links need no more escaping. One from the address bar may hold braces, which hosts take as code.
  address.hash = link.replace(/[^\w%&=+:,;/.~-]/gu, encodeURIComponent);
  return address;
}

/**
 * @param {URL} address
 * @param {string} title
 * @param {number} height
 * @param {boolean} withScript
 */
export function snippet(address, title, height, withScript) {
  const frame = markup("iframe", {
    src: address.href,
    title,
    width: "100%",
    height: String(height),
    style: "border:0;border-radius:8px",
    loading: "lazy",
  });
  return withScript ? `${frame}\n${markup("script", { src: new URL("host.js", address).href })}` : frame;
}

/**
 * The browser does the escaping. An element that joins no document loads nothing.
 * @param {string} tag
 * @param {Record<string, string>} attributes
 */
function markup(tag, attributes) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element.outerHTML;
}

/**
 * Whether only this computer can reach an address.
 * @param {URL} address
 */
export function isLocal({ protocol, hostname }) {
  return !protocol.startsWith("http") ||
    /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(hostname);
}

/**
 * The site's folder, from its address or a page's as someone would type it. Null if it is neither.
 * @param {string} typed
 */
export function siteFrom(typed) {
  const address = /^[a-z]+:\/\//i.test(typed) ? typed : `https://${typed}`;
  if (/\s/.test(typed) || !/^https?:/i.test(address) || !URL.canParse(address)) return null;
  const { origin, pathname } = new URL(address);
  return new URL(origin + pathname.replace(/\/([^/]*\.html)?$/, "") + "/");
}
