// plotly.js is large, so only a page with a chart loads it.
const figures = document.querySelectorAll("figure[data-chart]");
const drawAll = () => figures.forEach(draw);
if (figures.length) {
  const script = Object.assign(document.createElement("script"), { src: figures[0].dataset.chart });
  script.onload = () => {
    drawAll();
    document.addEventListener("themed", drawAll);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawAll);
  };
  script.onerror = () => figures.forEach((figure) => figure.append("This chart failed to load."));
  document.head.append(script);
}

function colour(name) {
  const probe = document.body.appendChild(document.createElement("i"));
  probe.style.color = `var(--${name})`;
  const resolved = getComputedStyle(probe).color;
  probe.remove();
  return resolved;
}

// plotly reads tags and links in any text. Only our own templates may have them.
function asText(key, value) {
  if (typeof value !== "string" || key.endsWith("template")) return value;
  const themed = /^var\(--(\w+)\)$/.exec(value);
  return themed ? colour(themed[1]) : value.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

async function draw(figure) {
  const { data, layout } = JSON.parse(figure.querySelector("script").textContent, asText);
  if (figure.clientWidth < 700) delete layout.yaxis?.ticktext; // Long labels would leave no room to draw.
  const ink = colour("ink");
  const axis = { gridcolor: colour("line"), zeroline: false, automargin: true };
  const template = {
    data: { heatmap: [{ textfont: { color: ink } }] },
    layout: {
      colorway: ["accent", "quiet", "warn", "good"].map(colour),
      font: { family: getComputedStyle(figure).fontFamily, color: ink, size: 12 },
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
      hoverlabel: { bgcolor: colour("card"), font: { color: ink } },
      hovermode: "x unified",
      legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
      margin: { t: 24, r: 8, b: 24, l: 48 },
      shapedefaults: { line: { color: ink, width: 2 } },
      xaxis: axis,
      yaxis: axis,
    },
  };
  // On a touch screen a drag scrolls the page.
  const dragmode = matchMedia("(pointer: coarse)").matches ? false : "zoom";
  const canvas = figure.querySelector("div") ?? figure.appendChild(document.createElement("div"));
  await Plotly.newPlot(canvas, data, { height: 300, dragmode, ...layout, template }, { displayModeBar: false, responsive: true });
  canvas.on("plotly_click", ({ points: [point] }) => point.data.meta === "refs" && location.assign(`/r/${encodeURIComponent(point.customdata)}/`));
}
