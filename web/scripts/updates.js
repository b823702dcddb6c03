// A tab that outlives a deploy cannot start Python again, because its files are gone. Retry then reloads it.

import { one } from "./dom.js";
import { hasNoOrigin } from "./python/carried.js";
import { runtime, site } from "./site.js";

export function retryOnNewBuild() {
  if (hasNoOrigin || runtime.inline) return;
  one("#retry").addEventListener("click", async () => {
    const response = await fetch(location.href, { cache: "no-cache" }).catch(() => null);
    const served = response?.ok && (await response.text()).match(/"build": "(\w+)"/)?.[1];
    if (served && served !== site.build) location.reload();
  });
}
