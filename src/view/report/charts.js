"use strict";
// Describes the charts to plotly.js.

const MARGIN = { l: 44, r: 8, t: 20, b: 24 };
const FONT = { size: 12, family: "system-ui, sans-serif", color: "#333" };
const CONFIG = { displayModeBar: false, responsive: true, showTips: false, doubleClick: false, doubleClickDelay: 500 };

// plotly.js reads tags in a name.
const asText = (name) => name.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll("%", "&#37;");

// Times and values. A point that stands for several statuses is drawn as both its extremes.
function points(chart, curve) {
  if (!curve.high) return { x: chart.seconds, y: curve.low };
  return {
    x: chart.seconds.flatMap((time) => [time, time]),
    y: curve.low.flatMap((low, index) => [low, curve.high[index]]),
  };
}

function timeAxis(range) {
  return { range: [...range], ticksuffix: " s", hoverformat: ".3f", zeroline: false, exponentformat: "none" };
}

function levelLine([label, level], isLimit) {
  return {
    type: "line", xref: "paper", x0: 0, x1: 1, y0: level, y1: level,
    line: { color: "#777", width: 1, dash: isLimit ? "solid" : "dash" },
    label: { text: label, textposition: "start", xanchor: "left", yanchor: "bottom", padding: 1, font: FONT },
  };
}

function momentLine([, time], index) {
  return {
    type: "line", yref: "paper", x0: time, x1: time, y0: 0, y1: 1,
    line: { color: "#d55e00", width: 1.5, dash: index ? "solid" : "dot" },
  };
}

// One above the other, and before their lines: trouble comes late, so there is room there.
function momentLabel([label, time], index) {
  return {
    text: `${label} ${time.toFixed(3)} s`, x: time, xanchor: "right",
    yref: "paper", y: 0, yanchor: "bottom", yshift: index ? 0 : 18,
    showarrow: false, bgcolor: "#ffffffd0", font: { ...FONT, color: "#a04000" },
  };
}

function drawPanel(element, panel, chart, curves, range, moments) {
  const traces = curves.map((curve) => ({
    ...points(chart, curve), name: asText(curve.name), mode: "lines",
    line: { color: curve.colour, width: 1.5, simplify: false },
  }));
  const isFirst = panel.id === "utilization";
  const levels = panel.thresholds.map((level) => levelLine(level, false));
  if (panel.limit) levels.push(levelLine(panel.limit, true));
  const ceiling = Math.max(panel.ceiling, ...panel.thresholds.map(([, level]) => 1.2 * level));
  const scale = panel.ceiling ? { range: [0, ceiling] } : { rangemode: "tozero" };
  return Plotly.react(element, traces, {
    height: panel.ceiling ? 260 : 190, margin: MARGIN, font: FONT, hovermode: "x unified",
    xaxis: timeAxis(range),
    yaxis: { ...scale, fixedrange: true, hoverformat: ".3~f" },
    showlegend: curves.some((curve) => curve.name !== "grasp"),
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
    shapes: [...levels, ...moments.map(momentLine)],
    annotations: isFirst ? moments.map(momentLabel) : [],
  }, CONFIG);
}

function drawStates(element, chart, range) {
  const starts = chart.states.map(([start]) => start);
  const ends = [...starts.slice(1), chart.end];
  const bars = {
    type: "bar", orientation: "h", base: starts, y: starts.map(() => 0), width: 1,
    x: starts.map((start, index) => ends[index] - start),
    text: chart.states.map(([, label]) => label), textposition: "inside", insidetextanchor: "middle", textangle: 0,
    marker: { color: chart.states.map(([, , colour]) => colour), line: { width: 0 } },
    hovertemplate: "%{text} from %{base:.3f} s<extra></extra>",
  };
  return Plotly.react(element, [bars], {
    height: 52, margin: { ...MARGIN, t: 2 }, font: FONT, uniformtext: { mode: "hide", minsize: 12 },
    xaxis: timeAxis(range), yaxis: { visible: false, fixedrange: true },
  }, CONFIG);
}
