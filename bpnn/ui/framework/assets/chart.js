// A Plotly chart that is updated in place. Streamlit's own is rebuilt whenever its data changes,
// which flickers and loses the zoom.

async function fetchPlotly(src) {
  await new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror, fetchPriority: "low" }));
  });
  return window.Plotly;
}

function loadPlotly(address) {
  return (window.bpnnPlotly ??= fetchPlotly(address).catch((error) => {
    window.bpnnPlotly = undefined; // the next chart tries again
    throw error;
  }));
}

const SPACING = 16; // pixels between the points that a drag leaves

// A mouse draws by dragging. A finger taps, because its drag scrolls the page. Arrow keys move a cursor, and Enter places.
function takePoints(chart) {
  const area = () => chart.querySelector(".nsewdrag").getBoundingClientRect();
  const mark = ([x, y]) => {
    const { left, top } = chart.getBoundingClientRect();
    return chart.appendChild(Object.assign(document.createElement("i"), { className: "placed", style: `left:${x - left}px;top:${y - top}px` }));
  };
  const send = (places) => {
    const { left, bottom, width, height } = area();
    const along = (axis, share) => axis.range[0] + Math.min(1, Math.max(0, share)) * (axis.range[1] - axis.range[0]);
    const { xaxis, yaxis } = chart.figure.layout;
    const numbers = places.flatMap(([x, y]) => [along(xaxis, (x - left) / width), along(yaxis, (bottom - y) / height)]);
    window.bpnnTab.send({ panel: "points", name: numbers.map((number) => number.toFixed(3)).join(" "), text: null });
  };
  const takes = () => chart.matches(".takes-points") && chart.querySelector(".nsewdrag");
  const isInside = ({ clientX: x, clientY: y }, { left, right, top, bottom } = area()) => x >= left && x <= right && y >= top && y <= bottom;
  let stroke = null;
  const extend = ({ clientX: x, clientY: y }) => stroke.push({ place: [x, y], mark: mark([x, y]) });
  const end = (keep) => {
    if (stroke && keep) send(stroke.map(({ place }) => place));
    for (const { mark } of stroke ?? []) setTimeout(() => mark.remove(), keep ? 400 : 0);
    stroke = null;
  };
  chart.onpointerdown = (event) => {
    if (!takes() || event.button || !isInside(event)) return;
    stroke = [];
    extend(event);
    chart.setPointerCapture(event.pointerId);
  };
  chart.onpointermove = (event) => {
    const [x, y] = stroke?.at(-1).place ?? [];
    if (stroke && isInside(event) && Math.hypot(event.clientX - x, event.clientY - y) >= SPACING) extend(event);
  };
  chart.onpointerup = () => end(true);
  chart.onpointercancel = () => end(false);

  let cursor = null;
  const shares = [0.5, 0.5];
  chart.onblur = () => cursor?.remove();
  chart.onkeydown = (event) => {
    const move = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [1, -1], ArrowDown: [1, 1] }[event.key];
    if (!takes() || !(move || event.key === "Enter")) return;
    event.preventDefault();
    if (move) shares[move[0]] = Math.min(1, Math.max(0, shares[move[0]] + move[1] / 20));
    const { left, top, width, height } = area();
    const place = [left + shares[0] * width, top + shares[1] * height];
    cursor?.remove();
    cursor = mark(place);
    if (!move) send([place]);
  };
}

export default function ({ data, parentElement }) {
  const chart = parentElement.querySelector(".chart");
  const { color, fontFamily } = getComputedStyle(chart);
  const touch = matchMedia("(pointer: coarse)").matches; // there, a drag must scroll the page
  chart.style.height = `${data.layout.height}px`;
  chart.setAttribute("aria-label", data.description + (data.takes_points ? ". Arrow keys and Enter place a point." : ""));
  chart.setAttribute("aria-description", data.in_words);
  chart.classList.toggle("takes-points", data.takes_points);
  if (data.takes_points) chart.tabIndex = 0;
  else chart.removeAttribute("tabindex");
  if (data.takes_points && !chart.onpointerdown) takePoints(chart);
  chart.figure = {
    data: data.traces,
    layout: { font: { color, family: fontFamily, size: 14 }, dragmode: touch || data.takes_points ? false : "zoom", ...data.layout },
    config: { displayModeBar: false, showTips: false, doubleClick: !data.takes_points && "reset+autosize" },
  };
  const draw = () =>
    loadPlotly(data.library).then((Plotly) => {
      const { figure, clientWidth, leader } = chart;
      const { traces, layout } = (leader?.isConnected && chart.changes) || {};
      const shown = figure.data.map((trace) => ({ ...trace, ...traces?.[trace.name] }));
      if (clientWidth && chart.observer) Plotly.react(chart, shown, { ...figure.layout, ...structuredClone(layout), width: clientWidth }, figure.config);
    });
  // While a slider of drag.js is moved, its frame lies over whatever the server sends.
  chart.follow = (leader, figures) => {
    if (chart.changes === figures[data.key]) return;
    Object.assign(chart, { leader, changes: figures[data.key] });
    draw();
  };
  if (chart.observer) draw();
  else (chart.observer = new ResizeObserver(draw)).observe(chart);
  return () => {
    chart.observer.disconnect();
    chart.observer = undefined;
    setTimeout(() => chart.observer || window.Plotly?.purge(chart), 1000); // a drawing or a hover may be under way
  };
}
