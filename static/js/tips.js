// Wherever they stand, refs become links with previews, and terms of art explain themselves.

const main = document.getElementById("main");
const tip = document.getElementById("tip");
const REF = new RegExp(`\\b(?:${main.dataset.refs})-\\d{4,18}\\b`, "g");
const NOT_TEXT = "a, button, code, pre, dfn, label, legend, option, script, summary, svg, textarea, .crumbs, .verbatim";
const PAUSE_MS = 300;
let meanings = {};

/** Replace each match in the root's text with what `make` gives for it, if anything. */
function mark(root, pattern, skipped, make) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  for (const text of texts) {
    const matches = [...text.data.matchAll(pattern)];
    if (!matches.length || text.parentElement.closest(skipped)) continue;
    const made = matches.map((match) => [match, make(match[0])]).filter(([, element]) => element);
    if (!made.length) continue;
    // One child in place of one, since the parent may lay its children out as a grid.
    const whole = document.createElement("span");
    text.replaceWith(whole);
    whole.append(text);
    for (const [match, element] of made.reverse()) {
      const found = text.splitText(match.index);
      found.splitText(match[0].length);
      found.replaceWith(Object.assign(element, { textContent: match[0] }));
    }
  }
}

function markRefs(root) {
  mark(root, REF, NOT_TEXT, (ref) => Object.assign(document.createElement("a"), { className: "ref found", href: `/r/${ref}/` }));
}

// A term in capitals is matched only so. Each is marked once on a page.
const termOf = (word) => [word, word.toLowerCase(), word.toLowerCase().replace(/s$/, "")].find((each) => Object.hasOwn(meanings, each));

function markTerms(root) {
  const names = Object.keys(meanings).sort((a, b) => b.length - a.length);
  const marked = new Set([...main.querySelectorAll("dfn")].map((each) => each.dataset.term));
  mark(root, new RegExp(`\\b(?:${names.join("|")})s?\\b`, "gi"), `${NOT_TEXT}, h1, .prose, .demo, .notice`, (word) => {
    const term = termOf(word);
    if (!term || marked.has(term)) return null;
    marked.add(term);
    const element = Object.assign(document.createElement("dfn"), { tabIndex: 0 });
    element.dataset.term = term;
    return element;
  });
}

markRefs(main);
document.addEventListener("htmx:load", ({ target }) => {
  if (!main.contains(target)) return;
  markRefs(target);
  if (Object.keys(meanings).length) markTerms(target);
});
fetch(main.dataset.terms)
  .then((response) => response.json())
  .then((terms) => {
    meanings = terms;
    markTerms(main);
  })
  .catch(() => {});

let owner, timer;

function hide() {
  clearTimeout(timer);
  owner?.removeAttribute("aria-describedby");
  owner = null;
  tip.hidePopover();
  tip.hidden = true;
}

async function show(element) {
  if (element.matches("dfn")) tip.textContent = meanings[element.dataset.term];
  else {
    const response = await fetch(`${element.getAttribute("href")}preview/`, { headers: { "HX-Request": "true" } });
    const html = await response.text();
    if (owner !== element || !(response.ok || response.status === 404)) return;
    tip.innerHTML = response.ok ? html : "There is no such record, or it is not yours to read.";
  }
  element.setAttribute("aria-describedby", "tip");
  tip.hidden = false;
  tip.showPopover();
  const box = element.getBoundingClientRect();
  const fitsBelow = box.bottom + tip.offsetHeight + 12 < innerHeight;
  tip.style.top = `${fitsBelow ? box.bottom + 6 : Math.max(box.top - tip.offsetHeight - 6, 6)}px`;
  tip.style.left = `${Math.max(Math.min(box.left, innerWidth - tip.offsetWidth - 24), 8)}px`;
}

function attend({ target, pointerType }) {
  if (tip.contains(target)) return clearTimeout(timer);
  const found = target.closest?.("main :is(dfn, a[href^='/r/']:not(.button, svg *))");
  const isRecord = /^\/r\/[^/]+\/$/.test(found?.getAttribute("href")) && pointerType !== "touch";
  const element = found && (isRecord || found.matches("dfn")) ? found : null;
  clearTimeout(timer);
  if (element === owner && !tip.hidden) return;
  timer = setTimeout(() => {
    hide();
    if (element?.isConnected) show((owner = element)).catch(hide);
  }, PAUSE_MS);
}

document.addEventListener("pointerover", attend);
document.addEventListener("focusin", (event) => event.target.matches(":focus-visible, dfn") && attend(event));
document.addEventListener("scroll", () => tip.hidden || hide());
document.addEventListener("keydown", ({ key }) => key === "Escape" && hide());
