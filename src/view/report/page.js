// Chooses what is in view, and keeps the charts, the peaks and the events on one span of time.

const data = JSON.parse(document.getElementById("data").textContent);
const plotOf = (id) => document.querySelector(`#${id} > div`);
const spanOf = (chart) => [chart.seconds[0], chart.end];
// Seconds around a pick that has no close-up.
const AROUND = 0.5;
let view;

function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function listPeaks([from, to]) {
  const rows = data.panels.flatMap((panel, index) => view.chart.curves[index].flatMap((curve) => {
    const { x, y } = points(view.chart, curve);
    const shown = [...x.keys()].filter((i) => y[i] !== null && from <= x[i] && x[i] <= to);
    if (!shown.length) return [];
    const highest = shown.reduce((best, i) => (y[i] > y[best] ? i : best));
    const lowest = shown.reduce((best, i) => (y[i] < y[best] ? i : best));
    const cells = [highest, lowest].flatMap((i) => [y[i], `${x[i].toFixed(3)} s`]);
    const row = element("tr", "");
    row.append(...[`${panel.title}, ${curve.name}`, ...cells].map((cell) => element("td", cell)));
    return [row];
  }));
  document.querySelector("#peaks tbody").replaceChildren(...rows);
}

function listEvents([from, to]) {
  // The table's times are rounded to this.
  const slack = 0.001;
  for (const row of document.querySelectorAll("#events tbody tr")) {
    const time = parseFloat(row.cells[0].textContent);
    row.hidden = time < from - slack || time > to + slack;
  }
}

async function zoom(range) {
  document.body.ariaBusy = true;
  const { chart, moments } = view;
  const drawings = data.panels.map((panel, index) => {
    const curves = chart.curves[index];
    document.getElementById(panel.id).hidden = !curves.length;
    return drawPanel(plotOf(panel.id), panel, chart, curves, range, moments);
  });
  listPeaks(range);
  listEvents(range);
  await Promise.all([drawStates(plotOf("states"), chart, range), ...drawings]);
  document.body.ariaBusy = false;
}

// Without a pick, the whole recording.
function show(pick) {
  const chart = pick?.close_up ?? data.whole;
  let range = spanOf(chart);
  if (pick && !pick.close_up) {
    range = [Math.max(range[0], pick.span[0] - AROUND), Math.min(range[1], pick.span[1] + AROUND)];
  }
  view = { chart, range, moments: pick?.moments ?? [] };
  const story = [...(pick?.story ?? [])];
  if (chart.curves.flat().some((curve) => curve.high)) {
    story.push(`Each point here spans the extremes of several statuses. For all of a pick's, replay with --pick ${pick?.id ?? "N"}.`);
  }
  document.getElementById("view").textContent = pick?.heading ?? "The whole recording";
  document.getElementById("story").replaceChildren(...story.map((line) => element("p", line)));
  for (const row of document.querySelectorAll("#picks tbody tr")) {
    row.classList.toggle("chosen", Number(row.dataset.pick) === pick?.id);
  }
  return zoom(range);
}

show(data.picks[0]?.story.length ? data.picks[0] : undefined).then(() => {
  for (const id of ["states", ...data.panels.map((panel) => panel.id)]) {
    plotOf(id).on("plotly_relayout", (change) => {
      if ("xaxis.range[0]" in change || "xaxis.range[1]" in change) zoom(plotOf(id).layout.xaxis.range);
    });
    plotOf(id).on("plotly_doubleclick", () => zoom(view.range));
  }
});

document.getElementById("whole").addEventListener("click", () => show());
document.querySelector("#picks tbody")?.addEventListener("click", (click) => {
  const id = Number(click.target.closest("tr").dataset.pick);
  show(data.picks.find((pick) => pick.id === id));
  document.getElementById("view").scrollIntoView();
});
