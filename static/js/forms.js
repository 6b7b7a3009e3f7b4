document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-copy]")) {
    const text = target.previousElementSibling;
    getSelection().selectAllChildren(text);
    navigator.clipboard?.writeText(text.textContent).then(() => (target.textContent = "Copied"));
  }
  if (target.matches("[data-another]")) {
    const input = target.previousElementSibling.cloneNode();
    input.value = "";
    input.removeAttribute("id");
    input.setAttribute("aria-label", "Another");
    target.before(input);
    htmx.process(input);
    input.focus();
  }
});

// A refused form comes back from the server, which cannot refill a file input.
const chosenFiles = new Map();
document.addEventListener("change", ({ target }) => {
  if (target.type === "file") chosenFiles.set(target.id, target.files);
});
document.addEventListener("htmx:load", ({ target }) => {
  for (const input of target.querySelectorAll("input[type=file]")) {
    if (chosenFiles.has(input.id)) input.files = chosenFiles.get(input.id);
  }
});

// Signing in again, in another tab, changes the token that this page's forms were given.
document.addEventListener("htmx:configRequest", ({ detail }) => {
  const name = `${document.documentElement.dataset.csrfCookie}=`;
  const cookie = document.cookie.split("; ").find((each) => each.startsWith(name));
  if (cookie && detail.verb === "post") detail.parameters.csrfmiddlewaretoken = cookie.slice(name.length);
});

document.addEventListener("htmx:afterRequest", ({ detail: { xhr, failed, elt } }) => {
  const failure = document.getElementById("failure");
  const signedOut = document.getElementById("signed-out");
  const isPulse = elt.id === "pulse";
  if (!xhr.status) return;
  // A quiet pulse says nothing of the session, nor of the request that failed before it.
  if (xhr.status !== 204) signedOut.hidden = xhr.status !== 401;
  if (failed && xhr.status !== 401) {
    const explains = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
    fail(explains ? xhr.responseText : "That failed to load. Try again.", isPulse);
  } else if (!isPulse || failure.byPulse) failure.hidden = true;
});
document.addEventListener("htmx:sendError", ({ detail }) => fail("The server does not answer.", detail.elt.id === "pulse"));

function fail(words, byPulse) {
  const failure = document.getElementById("failure");
  Object.assign(failure, { hidden: false, byPulse }).firstChild.textContent = words;
}

// Sending one form loads the page afresh. What was typed into the others is put back.
document.addEventListener("htmx:beforeOnLoad", ({ detail: { xhr, elt } }) => {
  if (!xhr.getResponseHeader("HX-Redirect")) return;
  const others = [...document.querySelectorAll("form.action.in-use")].filter((form) => form !== elt);
  const drafts = others.map((form) => [form.getAttribute("action"), typedInto(form)]);
  sessionStorage.drafts = JSON.stringify(Object.fromEntries(drafts));
});
const drafts = JSON.parse(sessionStorage.drafts ?? "{}");
delete sessionStorage.drafts;
for (const form of document.querySelectorAll("form.action")) {
  const draft = drafts[form.getAttribute("action")];
  if (!draft) continue;
  form.classList.add("in-use");
  for (const control of keptControls(form)) Object.assign(control, draft[control.id || control.name]);
}

function keptControls(form) {
  const secret = (each) => ["password", "file"].includes(each.type) || each.name === "csrfmiddlewaretoken";
  return [...form.elements].filter((each) => each.name && !secret(each));
}

function typedInto(form) {
  return Object.fromEntries(keptControls(form).map(({ id, name, value, checked }) => [id || name, { value, checked }]));
}
