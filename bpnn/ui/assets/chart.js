// A Plotly chart that is updated in place. Streamlit's own is rebuilt whenever its data changes,
// which flickers and loses the zoom.

function loadPlotly(address) {
  return (window.bpnnPlotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: address });
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => reject((window.bpnnPlotly = undefined));
    document.head.append(script);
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
      if (clientWidth) Plotly.react(chart, figure.data, { ...figure.layout, width: clientWidth }, figure.config);
    });
  if (chart.observer) draw();
  else (chart.observer = new ResizeObserver(draw)).observe(chart);
  return () => {
    chart.observer.disconnect();
    chart.observer = undefined;
    window.Plotly?.purge(chart);
  };
}
