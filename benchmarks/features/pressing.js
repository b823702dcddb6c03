// Presses each kind of control and number in each figure of a page, and undoes what that changed.
// It needs the stopwatch of interaction.py. Gives [what, ms until painted, ms until its job ended].

// deno-lint-ignore no-unused-vars
async function pressEverything(patience) {
  const root = document.documentElement;
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const isLive = () => root.dataset.state === "live";
  const isIdle = () => isLive() && !root.hasAttribute("data-working");
  const kindOf = (part) => `${part.closest("figure")?.dataset.figure}: ${part.dataset.action ?? "why"}`;
  const click = (part) => part?.dispatchEvent(new MouseEvent("click", { bubbles: true }));

  async function until(isTrue, most = Infinity) {
    for (const began = performance.now(); !isTrue() && performance.now() - began < most;) await pause(5);
  }

  const pressed = new Map();
  const isNew = (part) =>
    !pressed.has(kindOf(part)) && part.checkVisibility() && !part.disabled && part.ariaDisabled !== "true" &&
    part.ariaPressed !== "true" && !/model|train|mishap|-job/.test(part.dataset.action ?? "");
  const parts = "figure button[data-action], figure [data-cell]:not([data-weight])";
  for (let part; (part = [...document.querySelectorAll(parts)].find(isNew));) {
    const [kind, before] = [kindOf(part), location.hash];
    part.scrollIntoView({ block: "center" });
    await pause(40);
    restart();
    const began = performance.now();
    click(part);
    await until(isLive);
    const isJob = !isIdle();
    await until(isIdle, patience);
    const ended = performance.now() - began;
    await until(() => times.length, 200);
    pressed.set(kind, [kind, times[0] ?? ended, isJob ? ended : null]);
    if (!isIdle()) click(document.querySelector("[data-action=pause-job]"));
    if (location.hash !== before) location.hash = before;
    await pause(10);
    await until(isIdle, patience);
  }
  return [...pressed.values()];
}
