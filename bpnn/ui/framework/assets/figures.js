// Gives every figure a button that downloads it as SVG or PNG, and its curves as CSV. The buttons stand after a panel,
// never inside it, so they are in the keyboard's order and out of the way of morphing.

// What counts as a figure in a panel, and its title where it has no label of its own.
const TITLES = {
  "svg.network, .plot, .tiles, .activity, .outputs": "Figure",
  ".hidden-neurons": "Hidden neurons",
  ".nine": "Training pictures",
  ".code": "Hidden code",
  ".confusion": "Confusion matrix",
  ".examples": "Examples",
  ".stages": "Pictures",
};
const FIGURES = `.chart, .panel :is(${Object.keys(TITLES)})`;
const CURVES = ".curve path, .route"; // of a plot that the server draws
const SLIDE = { width: 672, height: 378 };
const PNG_SIDE = 1920; // the longer one
const FAR = 9000; // as in plot.py

const titleOf = (figure) => figure.getAttribute("aria-label") ?? figure.alt ?? Object.entries(TITLES).find(([kind]) => figure.matches(kind))[1];
const fileName = (figure) => titleOf(figure).split(/[.,:] /)[0].toLowerCase().match(/[\p{L}\p{N}]+/gu).slice(0, 8).join("-");

// Drawn afresh at a slide's size, with any zoom that it has on screen.
async function chartAsSvg(chart) {
  const { data, layout } = JSON.parse(JSON.stringify({ data: chart.data, layout: chart.layout }));
  const size = layout.yaxis?.scaleanchor ? { ...SLIDE, width: SLIDE.height + 60 } : SLIDE;
  for (const axis of [layout.xaxis, layout.yaxis]) delete axis?.domain; // it was fitted to the size on screen
  const showlegend = layout.showlegend || data.length > 1;
  const font = { color: "#31333f", family: "Arial, Helvetica, sans-serif", size: 14 };
  Object.assign(layout, size, { font, showlegend, paper_bgcolor: "#fff", margin: { ...layout.margin, t: showlegend ? 36 : 16, r: 24 } });
  const address = await Plotly.toImage({ data, layout }, { format: "svg", ...size });
  return decodeURIComponent(address.slice(address.indexOf(",") + 1));
}

// XML forbids these characters, and a user's text may hold them.
const asSvg = async (figure) => (await (figure.matches(".chart") ? chartAsSvg : traced)(figure)).replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g, " ");

async function asPng(figure) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(await asSvg(figure))}` });
  await image.decode();
  const scale = PNG_SIDE / Math.max(image.width, image.height);
  const canvas = Object.assign(document.createElement("canvas"), { width: Math.round(scale * image.width), height: Math.round(scale * image.height) });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((done) => canvas.toBlob(done));
}

function chartRows({ figure: { data, layout } }) {
  const unescaped = (text) => new DOMParser().parseFromString(text, "text/html").body.textContent; // Plotly takes HTML
  const axes = layout.scene ? [layout.scene.xaxis, layout.scene.yaxis, layout.scene.zaxis] : [layout.xaxis, layout.yaxis];
  const rows = data.flatMap(({ type, name = type, x, y, z }) => {
    const points = type === "surface" ? y.flatMap((up, row) => x.map((across, n) => [across, up, z[row][n]])) : x.map((across, n) => [across, y[n], ...(z ? [z[n]] : [])]);
    const series = unescaped(name);
    return points.filter(([across]) => across !== null).map((point) => [series, ...point]);
  });
  return [["series", ...axes.map(({ title }) => unescaped(title.text).replace(/ \(log\)$|\s+·\s.*part of the curve$/, ""))], ...rows];
}

// The browser knows these curves only as places, in thousandths of the plot. Its ticks say what those stand for.
function plotRows(plot) {
  const [across, up] = ["x", "y"].map((axis) => {
    const ticks = [...plot.querySelectorAll(`.tick.${axis}`)].map((tick) => [+tick.style.getPropertyValue("--at"), +tick.textContent.replace("−", "-")]);
    const [[first, low], [last, high]] = [ticks[0], ticks.at(-1)];
    const step = (high - low) / (last - first);
    return (place) => +(low + (place - first) * step).toFixed(Math.max(0, Math.round(-Math.log10(Math.abs(step)))));
  });
  const rows = [...plot.querySelectorAll(CURVES)].flatMap((path) => {
    if (path.dataset.points) return path.dataset.points.split(" ").map((point) => [path.dataset.series, ...point.split(",").map(Number)]);
    const [moves, series, points] = [numbersIn(path.getAttribute("d") ?? ""), path.dataset.slot ?? "loss", []];
    for (let n = 0, x = 0, y = 0; n < moves.length; n += 2) {
      [x, y] = [x + moves[n], y + moves[n + 1]];
      if (Math.max(Math.abs(x - 500), Math.abs(y - 500)) < FAR) points.push([series, across(x), up(y)]);
    }
    return points;
  });
  return [["series", ...["x", "y"].map((axis) => plot.querySelector(`.${axis}-title`).textContent)], ...rows];
}

// A spreadsheet would run text that begins like a formula, also after what it may take for a separator.
const cell = (value) => (typeof value === "string" ? `"${value.replace(/(^|[;\t\r\n])(?=[\s"]*[-=+@－＝＋＠])/g, "$1'").replaceAll('"', '""')}"` : value);
const asCsv = (figure) => `\ufeff${(figure.matches(".chart") ? chartRows : plotRows)(figure).map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;

const FORMATS = {
  SVG: [asSvg, "A drawing that stays sharp at any size"],
  PNG: [asPng, "A picture that every program takes"],
  CSV: [asCsv, "The points of its curves, for a spreadsheet"],
};

class Tool {
  static shown = null;

  constructor() {
    this.element = Object.assign(document.createElement("div"), { className: "figure-tool", tool: this });
    this.element.innerHTML = `<button aria-label="Download this figure" title="Download this figure" aria-expanded="false"><svg viewBox="0 0 16 16" aria-hidden="true"><path d="M8 2v8M4.5 7 8 10.5 11.5 7M3 13.5h10"/></svg></button>`;
    this.opener = this.element.firstChild;
    this.opener.onclick = () => (this.opener.nextSibling ? this.close() : this.open());
    this.element.addEventListener("focusin", () => this.show());
    this.element.addEventListener("focusout", ({ relatedTarget }) => this.element.contains(relatedTarget) || this.element.matches(":hover") || this.hide());
    this.element.addEventListener("keydown", ({ key }) => key === "Escape" && this.close());
  }

  serve(figure) {
    this.figure = figure;
    this.opener.setAttribute("aria-description", titleOf(figure));
  }

  // In the bottom left corner, which the axes leave empty.
  place() {
    const [figure, origin] = [this.figure, this.element.parentElement].map((element) => element.getBoundingClientRect());
    this.element.style.left = `${Math.max(0, figure.left - origin.left)}px`;
    this.element.style.bottom = `${origin.bottom - figure.bottom}px`;
  }

  show() {
    if (Tool.shown !== this) Tool.shown?.hide();
    Tool.shown = this;
    this.place();
    this.element.classList.add("shown");
  }

  hide() {
    if (Tool.shown === this) Tool.shown = null;
    this.element.classList.remove("shown");
    this.fold();
  }

  open() {
    this.opener.setAttribute("aria-expanded", true);
    for (const [format, [make, title]] of Object.entries(FORMATS)) {
      if (format === "CSV" && !this.figure.matches(`.chart, :has(${CURVES})`)) continue;
      this.element.append(Object.assign(document.createElement("button"), { textContent: format, title, onclick: () => this.download(format, make) }));
    }
  }

  fold() {
    this.opener.setAttribute("aria-expanded", false);
    while (this.opener.nextSibling) this.opener.nextSibling.remove();
  }

  close() {
    this.opener.focus({ preventScroll: true });
    this.fold();
  }

  async download(format, make) {
    this.close();
    const download = `${fileName(this.figure)}.${format.toLowerCase()}`;
    const href = URL.createObjectURL(new Blob([await make(this.figure)], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }
}

const isDrawn = (figure) => (figure.matches(".chart") ? figure.data : figure.matches("img, :has(*)")) && getComputedStyle(figure).visibility === "visible" && figure.getBoundingClientRect().width;

function equipFigures() {
  const figures = [...document.querySelectorAll(FIGURES)].filter(isDrawn);
  for (const root of document.querySelectorAll(".panel:not(.on-white *), .chart")) {
    const own = figures.filter((figure) => root.contains(figure));
    if (own.length && !root.tools?.isConnected) root.after((root.tools = Object.assign(document.createElement("div"), { className: "figure-tools" })));
    while (root.tools?.childElementCount > own.length) root.tools.lastChild.remove();
    own.forEach((figure, n) => (root.tools.children[n] ?? root.tools.appendChild(new Tool().element)).tool.serve(figure));
  }
}

function pointAt(target) {
  if (target.closest?.(".figure-tool")) return;
  const figure = target.closest?.(FIGURES);
  const toolOf = () => [...(figure.closest(".panel, .chart").tools?.children ?? [])].find(({ tool }) => tool.figure === figure)?.tool;
  if (figure && !toolOf()) equipFigures();
  if (figure && toolOf()) toolOf().show();
  else Tool.shown?.hide();
}

function watchFigures() {
  let isDue = false;
  const soon = () => {
    if (!isDue) setTimeout(() => ((isDue = false), equipFigures()), 300);
    isDue = true;
  };
  new MutationObserver(soon).observe(document.body, { subtree: true, childList: true });
  soon();
  const on = (type, act) => addEventListener(type, act, { capture: true, passive: true });
  on("pointermove", ({ target, pointerType, buttons }) => pointerType === "mouse" && !buttons && pointAt(target));
  // It waits, or it could appear under the finger and take the tap that called it.
  on("pointerup", ({ target, pointerType }) => pointerType !== "mouse" && setTimeout(pointAt, 100, target));
  on("scroll", () => Tool.shown?.element.isConnected && Tool.shown.place());
  return true;
}

export default function () {
  window.bpnnFigures ??= watchFigures();
}
