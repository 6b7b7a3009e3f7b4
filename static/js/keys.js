const ROWS = "main :is(tbody tr, .rows > li, .stories > li, .verdicts > article, .inbox > *)";
let previous = "";

function step(by) {
  const rows = [...document.querySelectorAll(ROWS)].filter((row) => row.querySelector("a") && row.offsetParent);
  const at = rows.findLastIndex((row) => row.contains(document.activeElement));
  rows[Math.max(at + by, 0)]?.querySelector("a").focus();
}

function search() {
  const box = document.getElementById("search");
  if (!box.offsetParent) document.getElementById("rooms").showPopover();
  box.select();
  box.focus();
}

const KEYS = {
  "/": search,
  "?": () => document.getElementById("keys").togglePopover(),
  j: () => step(1),
  k: () => step(-1),
};

document.addEventListener("keydown", (event) => {
  const menu = document.querySelector(".tabs details[open]");
  if (event.key === "Escape" && menu) menu.open = false;
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, textarea, select")) return;
  const room = previous === "g" && document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  previous = room ? "" : event.key;
  if (room) room.click();
  else if (Object.hasOwn(KEYS, event.key)) {
    event.preventDefault();
    KEYS[event.key]();
  }
});

document.addEventListener("click", ({ target }) => {
  const menu = document.querySelector(".tabs details[open]");
  if (menu && !menu.contains(target)) menu.open = false;
});
