// Describes the charts to plotly.js, which only draws: its own gestures would keep a swipe from scrolling.

const MARGIN = { l: 44, r: 22, t: 6, b: 24 };
const CONFIG = { staticPlot: true };
const GRID = "rgba(128, 128, 128, 0.2)";
const LEVEL = "#888";
const MOMENT = "#d55e00";
const MOMENT_DASHES = { "slip alarm": "dot", "slip began": "solid", lost: "dash" };
// Pixels. A trouble briefer than this still gets a mark.
const NARROWEST_TROUBLE = 1;
// Pixels. Narrower blocks of a band would beat against the rhythm of the picks, and show waves that never were.
const NARROWEST_BLOCK = 6;

// The browser's word, since it may force colours of its own.
const ink = () => getComputedStyle(document.body).color;
const font = () => ({ size: 12, family: "system-ui, sans-serif", color: ink() });
const pixelTime = (plot, [from, to]) => (to - from) / (plot.clientWidth - MARGIN.l - MARGIN.r);

function layout(plot, range) {
  return {
    width: plot.clientWidth, height: plot.clientHeight, margin: MARGIN, font: font(), showlegend: false,
    paper_bgcolor: "rgba(0, 0, 0, 0)", plot_bgcolor: "rgba(0, 0, 0, 0)",
    xaxis: {
      range: [...range], ticksuffix: " s", tickformat: "~f", tickangle: 0, nticks: Math.ceil(plot.clientWidth / 90),
      zeroline: false, gridcolor: GRID,
    },
  };
}

// A line through lone statuses, a band over buckets of several, and a dot where there is no neighbour to join.
function curveShapes(trace, curve, height, secondsAPixel) {
  const colour = curve.colour ?? ink();
  const edge = (run, side) => run.flatMap((block) => {
    const times = trace.isThinned ? [block.from, block.to] : [block.from];
    return times.map((time) => [time, height(block[side])]);
  });
  const outline = (run) => (trace.isThinned ? [...edge(run, "high"), ...edge(run, "low").reverse()] : edge(run, "low"));
  const columns = (points) => ({ x: points.map(([x]) => x), y: points.map(([, y]) => y), meta: curve.name });
  const runs = runsOf(trace, curve, trace.isThinned ? NARROWEST_BLOCK * secondsAPixel : 0);
  const lone = runs.filter((run) => run.at(-1).to - run[0].from < secondsAPixel);
  return [{
    ...columns(runs.flatMap((run) => [...outline(run), [null, null]])), mode: "lines",
    fill: trace.isThinned ? "toself" : "none", fillcolor: translucent(colour),
    line: { color: colour, width: trace.isThinned ? 1 : 1.5, simplify: false },
  }, {
    ...columns(lone.flatMap(outline)), mode: "markers", marker: { color: colour, size: 5 },
  }];
}

function translucent(colour) {
  return swatch(colour).style.fill.replace("rgb(", "rgba(").replace(")", ", 0.25)");
}

// A value with no bound spikes as its divisor fades, so the top follows the upper quartile.
function topOf(panel, values) {
  const sorted = values.toSorted((a, b) => a - b);
  const levels = panel.thresholds.map(([, level]) => 1.2 * level);
  if (!panel.ceiling) return Math.max(1.08 * (sorted.at(-1) ?? 0), ...levels) || 1;
  return Math.max(panel.ceiling, 1.3 * (sorted[Math.floor(0.75 * sorted.length)] ?? 0), ...levels);
}

function logarithmicTicks(top) {
  const steps = top > 200 ? [1] : [1, 2, 5];
  const decades = Array.from({ length: Math.ceil(Math.log10(top)) + 1 }, (_, power) => 10 ** power);
  const ticks = [0, ...decades.flatMap((decade) => steps.map((step) => step * decade))];
  return { tickvals: ticks.map(Math.log1p), ticktext: ticks.map((tick) => (tick < 1e4 ? String(tick) : tick.toExponential())) };
}

function levelLine(text, level, dash, yanchor) {
  return {
    type: "line", xref: "paper", x0: 0, x1: 1, y0: level, y1: level, line: { color: LEVEL, width: 1, dash },
    label: { text, textposition: "start", xanchor: "left", yanchor, padding: 2, font: font() },
  };
}

function momentLine([label, time]) {
  return {
    type: "line", yref: "paper", x0: time, x1: time, y0: 0, y1: 1,
    line: { color: MOMENT, width: 1.5, dash: MOMENT_DASHES[label] },
  };
}

function drawPanel(plot, panel, { trace, range, moments }, curves) {
  // One is added before the logarithm, so that a margin of 0 has a place.
  const height = panel.isLogarithmic ? Math.log1p : (value) => value;
  const buckets = bucketsIn(trace, range);
  const valuesOf = (side) => curves.flatMap((curve) => buckets.map((bucket) => curve[side][bucket])).filter((value) => value !== null);
  const lows = valuesOf("low");
  const top = topOf(panel, panel.ceiling ? lows : valuesOf("high"));
  const bottom = lows.reduce((least, value) => Math.min(least, value), 0);
  const levels = panel.thresholds.map(([text, level]) => levelLine(text, height(level), "dash", level < 1 && panel.atOne ? "top" : "bottom"));
  if (panel.atOne) levels.push(levelLine(panel.atOne, height(1), "solid", panel.isLogarithmic ? "top" : "bottom"));
  const blank = { text: "no value in view", xref: "paper", yref: "paper", x: 0.5, y: 0.5, showarrow: false };
  return Plotly.react(plot, curves.flatMap((curve) => curveShapes(trace, curve, height, pixelTime(plot, range))), {
    ...layout(plot, range),
    yaxis: {
      range: [height(bottom) - 0.02 * height(top), height(top)], gridcolor: GRID, zerolinecolor: GRID, ticklabelstandoff: 4,
      ...(panel.isLogarithmic ? logarithmicTicks(top) : {}),
    },
    shapes: [...levels, ...moments.map(momentLine)],
    annotations: lows.length ? [] : [blank],
  }, CONFIG);
}

function stretchesIn(trace, [from, to]) {
  return trace.stretches.filter((stretch) => stretch.from <= to && stretch.to >= from);
}

// The states of one stretch share its height.
function drawStates(plot, { trace, range }) {
  const bars = stretchesIn(trace, range).flatMap(({ from, to, states }) => states.map((state, row) => ({
    from, to, ...data.states[state], middle: (row + 0.5) / states.length, height: 1 / states.length,
  })));
  const narrowest = NARROWEST_TROUBLE * pixelTime(plot, range);
  // Troubles come last, so that none is painted over.
  bars.sort((a, b) => a.isTrouble - b.isTrouble);
  return Plotly.react(plot, [{
    type: "bar", orientation: "h", base: bars.map((bar) => bar.from),
    x: bars.map((bar) => Math.max(bar.to - bar.from, bar.isTrouble ? narrowest : 0)),
    y: bars.map((bar) => bar.middle), width: bars.map((bar) => bar.height),
    marker: { color: bars.map((bar) => bar.colour), line: { width: 0 } },
  }], { ...layout(plot, range), barmode: "overlay", yaxis: { visible: false, range: [0, 1] } }, CONFIG);
}
