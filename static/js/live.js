// The pulse asks whether the ledger has moved. If so, it fires "moved", and live parts refresh.
// A part that is in use is left alone, and catches up once it is free.

const behind = new Set();

document.addEventListener("input", ({ target }) => target.closest(".action")?.classList.add("in-use"));

function isInUse(part) {
  const scope = part.matches(".waits") ? document.body : part;
  const selection = getSelection();
  return Boolean(
    scope.querySelector("#action .action, .action.in-use, .action:focus-within, [aria-describedby=tip]") ||
      part.querySelector(":focus-visible") ||
      (!selection.isCollapsed && scope.contains(selection.anchorNode)),
  );
}

for (const moment of ["htmx:beforeRequest", "htmx:beforeSwap"]) {
  document.addEventListener(moment, (event) => {
    const asker = event.detail.requestConfig.elt;
    if (asker.id === "pulse" && document.hidden) return event.preventDefault();
    if (asker.id === "pulse") {
      const parts = [...behind];
      behind.clear();
      for (const part of parts) htmx.trigger(part, "free");
    } else if (asker.matches(".live, .waits") && isInUse(asker)) {
      behind.add(asker);
      event.preventDefault();
    }
  });
}
