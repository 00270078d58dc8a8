"use strict";
// Text reaches the page only as text nodes, never as markup.
const run = JSON.parse(document.getElementById("run").textContent);
const colours = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#8a96a3"];

function add(parent, tag, attributes = {}, text = "") {
  const svg = tag === "svg" || parent instanceof SVGElement;
  const child = svg ? document.createElementNS("http://www.w3.org/2000/svg", tag)
                    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, value);
  child.textContent = text;
  return parent.appendChild(child);
}

function section(title) {
  const element = add(document.querySelector("main"), "section");
  add(element, "h2", {}, title);
  return element;
}

function pretty(value) {
  if (typeof value !== "number") return String(value);
  const digits = Math.abs(value) >= 1000 ? {maximumFractionDigits: 0} : {maximumSignificantDigits: 4};
  return value.toLocaleString("en", digits);
}

// Returns the labels, for the caller to rewrite.
function legend(parent, names) {
  const row = add(parent, "div", {class: "legend"});
  return names.map((name, i) => {
    const entry = add(row, "span");
    add(entry, "i", {style: `background: ${colours[i % colours.length]}`});
    return add(entry, "span", {}, name);
  });
}

// Round ticks that span the values, and a map from value to pixel.
function axis(values, firstPixel, lastPixel) {
  let low = Math.min(...values);
  let high = Math.max(...values);
  if (high - low < 1e-9 * Math.max(1, Math.abs(high))) high = low + 1;
  const power = 10 ** Math.floor(Math.log10((high - low) / 6));
  const step = power * [1, 2, 5, 10].find((factor) => (high - low) / (factor * power) <= 7);
  const first = Math.floor(low / step);
  const ticks = Array.from({length: Math.ceil(high / step) - first + 1}, (_, i) => (first + i) * step);
  [low, high] = [ticks[0], ticks.at(-1)];
  return {ticks, at: (value) => firstPixel + (lastPixel - firstPixel) * (value - low) / (high - low)};
}

function drawPlot({title, x: xName, series}) {
  const [width, height, left, bottom] = [920, 280, 56, 238];
  const parent = section(title);
  const labels = legend(parent, series);
  const svg = add(parent, "svg", {viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title});
  const xs = run.history[xName];
  const x = axis(xs, left, width - 40);
  const y = axis(series.flatMap((name) => run.history[name]), bottom, 12);
  for (const tick of y.ticks) {
    add(svg, "line", {class: "grid", x1: left, x2: width - 40, y1: y.at(tick), y2: y.at(tick)});
    add(svg, "text", {x: left - 8, y: y.at(tick) + 4, "text-anchor": "end"}, pretty(tick));
  }
  for (const tick of x.ticks) {
    add(svg, "text", {x: x.at(tick), y: bottom + 18, "text-anchor": "middle"}, pretty(tick));
  }
  const caption = add(svg, "text", {x: width / 2, y: height - 4, "text-anchor": "middle"}, xName);
  series.forEach((name, i) => {
    const points = xs.map((value, row) => `${x.at(value).toFixed(1)},${y.at(run.history[name][row]).toFixed(1)}`);
    // The first point twice, so that a history of one row shows as a dot.
    add(svg, "polyline", {class: "series", stroke: colours[i % colours.length], points: [points[0], ...points].join(" ")});
  });
  svg.onpointermove = (event) => {
    const box = svg.getBoundingClientRect();
    const pixel = (event.clientX - box.left) * width / box.width;
    const after = xs.findIndex((value) => x.at(value) >= pixel);
    const row = after < 0 ? xs.length - 1 : after;
    caption.textContent = `${xName} ${pretty(xs[row])}`;
    series.forEach((name, i) => labels[i].textContent = `${name} ${pretty(run.history[name][row])}`);
  };
}

function drawPhases() {
  const parent = section("Where the time went");
  const named = run.phases.reduce((sum, phase) => sum + phase.seconds, 0);
  const phases = [...run.phases, {name: "other", seconds: Math.max(0, run.summary.seconds - named)}];
  const total = Math.max(named, run.summary.seconds);
  const bar = add(parent, "div", {class: "shares"});
  phases.forEach(({seconds}, i) => {
    add(bar, "div", {style: `width: ${100 * seconds / total}%; background: ${colours[i % colours.length]}`});
  });
  legend(parent, phases.map(({name, seconds}) =>
    `${name} ${seconds.toFixed(2)} s (${(100 * seconds / total).toFixed(1)}%)`));
}

function drawTable(title, entries) {
  const table = add(section(title), "table");
  for (const [name, value] of Object.entries(entries)) {
    const row = add(table, "tr");
    add(row, "th", {}, name);
    add(row, "td", {}, pretty(value));
  }
}

function drawHeading() {
  const {workload, backend, threads, seconds, digest} = run.summary;
  const main = document.querySelector("main");
  document.title = `yoke ${workload}`;
  add(main, "h1", {}, document.title);
  add(main, "p", {}, run.headline);
  add(main, "p", {class: "faint"}, `${backend}, threads: ${threads}, ${pretty(seconds)} s, digest ${digest}`);
}

function drawRest() {
  run.plots.forEach(drawPlot);
  drawPhases();
  drawTable("Results", run.summary.results);
  drawTable("Made by", run.summary.provenance);
  add(section("Deck"), "pre", {}, run.deck);
}
