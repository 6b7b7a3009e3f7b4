"use strict";

// "/" reaches the search box.
document.addEventListener("keydown", (event) => {
  const search = document.getElementById("search");
  if (event.key === "/" && search && !event.target.closest("input, textarea, select")) {
    event.preventDefault();
    search.select();
    search.focus();
  }
});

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

// Refreshing a waiting record must not take away a form that is in use.
document.addEventListener("input", ({ target }) => target.closest(".action")?.classList.add("in-use"));
document.addEventListener("htmx:beforeRequest", (event) => {
  const busy = document.querySelector("#action .action, .action.in-use, .action:focus-within");
  if (event.target.matches(".waits") && (document.hidden || busy)) event.preventDefault();
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  const failure = document.getElementById("failure");
  if (failure && detail.xhr.status) failure.hidden = !detail.failed;
});
document.addEventListener("htmx:sendError", () => (document.getElementById("failure").hidden = false));

// plotly.js is large, so only a page with a chart loads it.
const figures = document.querySelectorAll("figure[data-chart]");
if (figures.length) {
  const script = Object.assign(document.createElement("script"), { src: figures[0].dataset.chart });
  script.onload = () => figures.forEach(draw);
  document.head.append(script);
}

function draw(figure) {
  const { data, layout } = JSON.parse(figure.querySelector("script").textContent);
  const style = getComputedStyle(figure);
  const axis = { gridcolor: style.borderTopColor, zeroline: false, automargin: true };
  const template = {
    data: { heatmap: [{ textfont: { color: style.color } }] },
    layout: {
      colorway: ["#3b86c4", "#8b949e", "#c98a1b", "#2f9e6e"],
      font: { family: style.fontFamily, color: style.color, size: 12 },
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
      hoverlabel: { bgcolor: style.backgroundColor },
      hovermode: "x unified",
      legend: { orientation: "h", y: 1.12 },
      margin: { t: 24, r: 8, b: 24, l: 48 },
      shapedefaults: { line: { color: style.color, width: 2 } },
      xaxis: axis,
      yaxis: axis,
    },
  };
  const canvas = figure.appendChild(document.createElement("div"));
  Plotly.newPlot(canvas, data, { ...layout, template, height: 300 }, { displayModeBar: false, responsive: true });
}
