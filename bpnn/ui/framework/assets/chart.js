// A Plotly chart that is updated in place. Streamlit's own is rebuilt whenever its data changes,
// which flickers and loses the zoom.

async function fetchPlotly(address) {
  const { body } = await fetch(address);
  const source = await new Response(body.pipeThrough(new DecompressionStream("gzip"))).text();
  const src = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  await new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
  return window.Plotly;
}

function loadPlotly(address) {
  return (window.bpnnPlotly ??= fetchPlotly(address).catch((error) => {
    window.bpnnPlotly = undefined; // the next chart tries again
    throw error;
  }));
}

export default function ({ data, parentElement }) {
  const chart = parentElement.querySelector(".chart");
  const { color, fontFamily } = getComputedStyle(chart);
  const touch = matchMedia("(pointer: coarse)").matches; // there, a drag must scroll the page
  chart.style.height = `${data.layout.height}px`;
  chart.setAttribute("aria-label", data.description);
  chart.figure = {
    data: data.traces,
    layout: { font: { color, family: fontFamily, size: 14 }, dragmode: touch ? false : "zoom", ...data.layout },
    config: { displayModeBar: false, showTips: false },
  };
  const draw = () =>
    loadPlotly(data.library).then((Plotly) => {
      const { figure, clientWidth } = chart;
      if (clientWidth && chart.observer) Plotly.react(chart, figure.data, { ...figure.layout, width: clientWidth }, figure.config);
    });
  if (chart.observer) draw();
  else (chart.observer = new ResizeObserver(draw)).observe(chart);
  return () => {
    chart.observer.disconnect();
    chart.observer = undefined;
    setTimeout(() => chart.observer || window.Plotly?.purge(chart), 1000); // a drawing or a hover may be under way
  };
}
