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
function legend(parent, names, palette = colours) {
  const row = add(parent, "div", {class: "legend"});
  return names.map((name, i) => {
    const entry = add(row, "span");
    add(entry, "i", {style: `background: ${palette[i % palette.length]}`});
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

// `error`, if given, draws a band about the first series.
function drawCurves(parent, {title, x: xName, series, error}, data) {
  const [width, height, left, bottom] = [920, 280, 64, 238];
  const labels = legend(parent, series);
  const svg = add(parent, "svg", {viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title});
  const xs = data[xName];
  const band = error ? [1, -1].map((sign) => data[series[0]].map((value, row) => value + sign * error[row])) : [];
  const x = axis(xs, left, width - 40);
  const y = axis([...series.flatMap((name) => data[name]), ...band.flat()], bottom, 12);
  const trace = (ys) => xs.map((value, row) => `${x.at(value).toFixed(1)},${y.at(ys[row]).toFixed(1)}`);
  for (const tick of y.ticks) {
    add(svg, "line", {class: "grid", x1: left, x2: width - 40, y1: y.at(tick), y2: y.at(tick)});
    add(svg, "text", {x: left - 8, y: y.at(tick) + 4, "text-anchor": "end"}, pretty(tick));
  }
  for (const tick of x.ticks) {
    add(svg, "text", {x: x.at(tick), y: bottom + 18, "text-anchor": "middle"}, pretty(tick));
  }
  const caption = add(svg, "text", {x: width / 2, y: height - 4, "text-anchor": "middle"}, xName);
  if (error) {
    add(svg, "polygon", {fill: colours[0], opacity: 0.2, points: [...trace(band[0]), ...trace(band[1]).reverse()].join(" ")});
  }
  series.forEach((name, i) => {
    const points = trace(data[name]);
    // The first point twice, so that a history of one row shows as a dot.
    add(svg, "polyline", {class: "series", stroke: colours[i % colours.length], points: [points[0], ...points].join(" ")});
  });
  svg.onpointermove = (event) => {
    const box = svg.getBoundingClientRect();
    const pixel = (event.clientX - box.left) * width / box.width;
    const after = xs.findIndex((value) => x.at(value) >= pixel);
    const row = after < 0 ? xs.length - 1 : after;
    caption.textContent = `${xName} ${pretty(xs[row])}`;
    series.forEach((name, i) => labels[i].textContent = `${name} ${pretty(data[name][row])}`);
  };
}

// The edges of cells that have these rising centres.
function edgesAround(centres, first, last) {
  const inner = centres.slice(1).map((centre, i) => (centre + centres[i]) / 2);
  const [start, end] = inner.length ? [inner[0], inner.at(-1)] : [centres[0] + 0.05, centres[0] - 0.05];
  return [first ?? 2 * centres[0] - start, ...inner, last ?? 2 * centres.at(-1) - end];
}

// Values by row and column as colours, with the first row at the bottom; null is grey. Returns a
// layer to draw on, and the maps from the axes' values to its pixels.
function drawMap(parent, {id, values, x, y, width = 920, onclick}) {
  const [left, top, inner, tall] = [84, 10, width - 110, 340];
  const low = values.reduce((a, b) => Math.min(a, b ?? a), Infinity);
  const high = values.reduce((a, b) => Math.max(a, b ?? a), -Infinity);
  const ramp = [[28, 24, 70], [44, 100, 150], [40, 165, 140], [150, 210, 80], [250, 235, 110]];
  const colour = (value) => {
    if (value === null) return [236, 239, 242];
    const place = (ramp.length - 1) * (value - low) / (high - low || 1);
    const stop = Math.min(Math.floor(place), ramp.length - 2);
    return ramp[stop].map((part, i) => Math.round(part + (place - stop) * (ramp[stop + 1][i] - part)));
  };
  const share = ({edges}, value) => (value - edges[0]) / (edges.at(-1) - edges[0]);
  const cellsAlong = (side, pixels) => Array.from({length: pixels}, (_, pixel) =>
    side.edges.findIndex((edge) => share(side, edge) > (pixel + 0.5) / pixels) - 1);
  const [columns, rows] = [cellsAlong(x, inner), cellsAlong(y, tall).reverse()];
  const canvas = Object.assign(document.createElement("canvas"), {width: inner, height: tall});
  const image = new ImageData(inner, tall);
  rows.forEach((row, j) => columns.forEach((column, i) =>
    image.data.set([...colour(values[row * (x.edges.length - 1) + column]), 255], 4 * (j * inner + i))));
  canvas.getContext("2d").putImageData(image, 0, 0);

  const key = add(parent, "div", {class: "legend"});
  add(key, "span", {}, pretty(low));
  add(key, "span", {class: "ramp", style: `background: linear-gradient(90deg, ${ramp.map((parts) => `rgb(${parts})`)})`});
  add(key, "span", {}, pretty(high));
  const frame = add(parent, "svg", {viewBox: `0 0 ${width} ${top + tall + 42}`, role: "img"});
  const svg = add(frame, "svg", {x: left, y: top, width: inner, height: tall});
  const picture = add(svg, "image", {id, href: canvas.toDataURL(), width: inner, height: tall});
  picture.onclick = (event) => {
    const box = picture.getBoundingClientRect();
    onclick?.(columns[Math.floor((event.clientX - box.left) * inner / box.width)],
              rows[Math.floor((event.clientY - box.top) * tall / box.height)]);
  };
  const at = {x: (value) => inner * share(x, value), y: (value) => tall * (1 - share(y, value))};
  const ticks = (side) => axis(side.edges, 0, 1).ticks.filter((tick) => Math.abs(share(side, tick) - 0.5) < 0.501);
  for (const tick of ticks(x)) add(frame, "text", {x: left + at.x(tick), y: top + tall + 18, "text-anchor": "middle"}, pretty(tick));
  for (const tick of ticks(y)) add(frame, "text", {x: left - 6, y: top + at.y(tick) + 4, "text-anchor": "end"}, pretty(tick));
  add(frame, "text", {x: left + inner / 2, y: top + tall + 38, "text-anchor": "middle"}, x.name);
  add(frame, "text", {transform: `translate(11, ${top + tall / 2}) rotate(-90)`, "text-anchor": "middle"}, y.name);
  return {svg, ...at};
}

// A button and a slider that play frames in a loop. draw(index) returns the caption. A page's
// second player needs a prefix for its ids.
function addPlayer(parent, frames, frameSeconds, draw, prefix = "") {
  const controls = add(parent, "div", {class: "controls"});
  const button = add(controls, "button", {id: `${prefix}play`});
  const slider = add(controls, "input",
    {id: `${prefix}frame`, type: "range", min: 0, max: frames - 1, value: 0, "aria-label": "time"});
  const caption = add(controls, "output", {id: `${prefix}caption`});
  let request = null;

  function show(index) {
    slider.value = index;
    caption.textContent = draw(index);
  }

  function pause() {
    cancelAnimationFrame(request);
    request = null;
    button.textContent = "Play";
  }

  function play() {
    const [first, began] = [Number(slider.value), performance.now()];
    function tick() {
      show((first + Math.floor((performance.now() - began) / (1000 * frameSeconds))) % frames);
      request = requestAnimationFrame(tick);
    }
    button.textContent = "Pause";
    tick();
  }

  button.onclick = () => request === null ? play() : pause();
  slider.oninput = () => {
    pause();
    show(Number(slider.value));
  };

  function rewind(count) {
    pause();
    frames = count;
    slider.max = count - 1;
    slider.value = 0;
    play();
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) pause();
  }

  rewind(frames);
  return {rewind};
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
    if (Array.isArray(value)) continue;
    const row = add(table, "tr");
    const parts = value instanceof Object && Object.entries(value).map(([key, part]) => `${key} ${pretty(part)}`);
    add(row, "th", {}, name);
    add(row, "td", {}, parts ? parts.join("; ") : pretty(value));
  }
}

function drawHeading() {
  const {workload, backend, ranks, threads, seconds, digest} = run.summary;
  const main = document.querySelector("main");
  document.title = `yoke ${workload}`;
  add(main, "h1", {}, document.title);
  add(main, "p", {}, run.headline);
  for (const warning of run.summary.results.warnings ?? []) add(main, "p", {class: "warning"}, warning);
  add(main, "p", {class: "faint"}, `${backend}, ${ranks > 1 ? `ranks: ${ranks}, ` : ""}threads: ${threads}, ${pretty(seconds)} s${digest ? `, digest ${digest}` : ""}`);
}

function drawRest() {
  for (const plot of run.plots) drawCurves(section(plot.title), plot, run.history);
  if (run.summary.digest) {
    drawPhases();
    drawTable("Results", run.summary.results);
  }
  drawTable("Made by", run.summary.provenance);
  add(section("Deck"), "pre", {}, run.deck);
}
