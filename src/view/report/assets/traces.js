"use strict";
// Reads the data. A trace is a row of buckets, each of one or more statuses, and times are in seconds.

const readJson = (id) => JSON.parse(document.getElementById(id).textContent);
const data = readJson("data");
const seconds = (milliseconds) => milliseconds / 1000;
const timeText = (time) => `${time.toFixed(3)} s`;
const valueText = (value) => String(Number(value.toFixed(4)));

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function swatch(colour) {
  const made = Object.assign(element("i"), { className: "swatch", innerHTML: "<svg><rect width=100% height=100% /></svg>" });
  made.style.fill = colour;
  return made;
}

const stateChip = (state) => [swatch(data.states[state].colour), data.states[state].name];

// More contacts than the palette has colours go round the hues, light and dark in turn.
function contactColour(slot) {
  const count = data.contacts.length;
  if (count <= data.palette.length) return data.palette[slot];
  return `hsl(${Math.round((360 * slot) / count)}, 75%, ${slot % 2 ? 66 : 45}%)`;
}

// Without a pick, that of the whole recording. What belongs to no one contact has no colour.
function readTrace(pick) {
  const { starts, lengths, stretches, curves } = readJson(`chart-${pick?.id ?? "whole"}`);
  const times = (offsets) => starts.map((start, bucket) => seconds(start + (offsets?.[bucket] ?? 0)));
  const readCurve = ({ panel, owner, low, band }) => ({
    panel: data.panels[panel], owner,
    name: typeof owner === "number" ? data.contacts[owner] : owner,
    colour: typeof owner === "number" ? contactColour(owner) : undefined,
    low, high: band?.[0] ?? low, lowAt: times(band?.[1]), highAt: times(band?.[2]),
  });
  const ends = times(lengths);
  return {
    starts: times(), ends, isThinned: Boolean(lengths),
    span: [seconds(starts[0] ?? 0), ends.at(-1) ?? 0],
    stretches: stretches.map(([from, to, states]) => ({ from: seconds(from), to: seconds(to), states })),
    curves: curves.map(readCurve),
  };
}

function bucketsIn(trace, [from, to]) {
  return [...trace.starts.keys()].filter((bucket) => trace.starts[bucket] <= to && trace.ends[bucket] >= from);
}

function bucketNearest(trace, time) {
  const distance = (bucket) => Math.max(trace.starts[bucket] - time, time - trace.ends[bucket]);
  return [...trace.starts.keys()].reduce((best, bucket) => (distance(bucket) < distance(best) ? bucket : best), 0);
}

// The curve's unbroken runs of blocks. Buckets that begin within one `width` of time are one block.
function runsOf(trace, curve, width) {
  const slot = (time) => Math.floor(time / width);
  const runs = [];
  let last;
  let lastBucket;
  curve.low.forEach((low, bucket) => {
    if (low === null) return;
    const block = { from: trace.starts[bucket], to: trace.ends[bucket], low, high: curve.high[bucket] };
    if (last && width > 0 && slot(last.from) === slot(block.from)) {
      Object.assign(last, { to: block.to, low: Math.min(last.low, low), high: Math.max(last.high, block.high) });
    } else {
      if (!last || (lastBucket < bucket - 1 && block.from - last.to >= width)) runs.push([]);
      runs.at(-1).push(block);
      last = block;
    }
    lastBucket = bucket;
  });
  return runs;
}

// The extremes that came within the range, as values with their times.
function extremesIn(curve, [from, to]) {
  const paired = (values, times) => values.map((value, bucket) => ({ value, time: times[bucket] }));
  const all = [...paired(curve.low, curve.lowAt), ...paired(curve.high, curve.highAt)];
  return all.filter(({ value, time }) => value !== null && from <= time && time <= to);
}
