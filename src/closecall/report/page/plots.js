// Draws the plots with Plotly.
(() => {
  const byId = (id) => document.getElementById(id);
  const MOST_MULTIPLES = 15;
  const MARKERS = {
    pass: { color: "#8fa3b8", size: 4, opacity: 0.55 },
    fail: { color: "#d1342f", size: 5, opacity: 0.7 },
    error: { color: "#d98a00", size: 7, symbol: "x" },
    untested: { color: "#d98a00", size: 5, symbol: "diamond-open" },
    front: { color: "#1f6feb", size: 11, symbol: "circle-open", line: { width: 2 } },
  };
  // Plotly reads tags in its texts.
  const asText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const titled = (name) => ({ title: { text: asText(data.units[name] ? `${name} (${data.units[name]})` : name) } });

  function draw(element, traces, layout) {
    const axis = (given) => ({ gridcolor: "#e9edf2", zerolinecolor: "#b9c3cf", automargin: true, ...given });
    return Plotly.react(element, traces, {
      font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: "#3c4957" },
      margin: { l: 50, r: 10, t: 26, b: 44 },
      legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
      hovermode: "closest",
      ...layout,
      xaxis: axis(layout.xaxis),
      yaxis: axis(layout.yaxis),
    }, { responsive: true, displaylogo: false, modeBarButtons: [["resetScale2d", "toImage"]] });
  }

  function scatter(element, x, y, kinds, showlegend = true) {
    const traces = kinds.filter((kind) => data.points[kind].runs.length).map((kind) => {
      const { runs, columns } = data.points[kind];
      const hovertemplate = "run %{customdata}<br>%{x:.4g}, %{y:.4g}";
      const marker = { ...MARKERS[kind], size: MARKERS[kind].size + (data.points.pass.runs.length < 300 ? 3 : 0) };
      return { name: kind, mode: "markers", x: columns[x], y: columns[y], customdata: runs, marker, hovertemplate };
    });
    const isNew = !element.data;
    draw(element, traces, { xaxis: titled(x), yaxis: titled(y), showlegend });
    if (isNew) element.on("plotly_click", ({ points }) =>
      Object.assign(byId("picked"), { textContent: data.replay + points[0].customdata, hidden: false }));
  }

  function follow(ids, redraw) {
    const update = () => redraw(...ids.map((id) => byId(id).value));
    ids.forEach((id) => byId(id).addEventListener("change", update));
    update();
  }

  function curve(id, title) {
    if (!data[id]) return;
    const trace = { ...data[id], mode: "lines", line: { color: "#1f6feb", shape: "hv" }, fill: "tozeroy", fillcolor: "#1f6feb18" };
    draw(byId(id), [trace], { xaxis: { title: { text: "runs" } }, yaxis: { title: { text: title }, rangemode: "nonnegative" } });
  }

  Object.values(data.figures).forEach((figure, n) =>
    draw(document.querySelectorAll("#estimate .plot")[n], figure.data, figure.layout));
  if (!byId("plots")) return;
  const panels = data.inputs.slice(0, MOST_MULTIPLES).map(() =>
    byId("by-input").appendChild(Object.assign(document.createElement("div"), { className: "plot" })));
  follow(["outcome"], (y) => panels.forEach((panel, n) => scatter(panel, data.inputs[n], y, ["pass", "untested", "fail"], false)));
  follow(["map-x", "map-y"], (x, y) => scatter(byId("map"), x, y, ["pass", "untested", "fail", "error"]));
  follow(["front-x", "front-y"], (x, y) => scatter(byId("front"), x, y, ["pass", "untested", "fail", "front"]));
  curve("cells", "failing cells");
  curve("hypervolume", "hypervolume");
})();
