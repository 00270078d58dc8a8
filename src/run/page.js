"use strict";
// Text reaches the page only as text nodes, never as markup.
const run = JSON.parse(document.getElementById("run").textContent);
const main = document.querySelector("main");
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
  const element = add(main, "section");
  add(element, "h2", {}, title);
  return element;
}

function pretty(value) {
  if (typeof value !== "number") return String(value);
  if (value !== 0 && Math.abs(value) < 1e-4) return value.toExponential(3).replace(/\.?0+e/, "e");
  const digits = Math.abs(value) >= 1000 ? {maximumFractionDigits: 0} : {maximumSignificantDigits: 4};
  return value.toLocaleString("en", digits);
}

// Fits the margin beside a plot.
function short(value) {
  return Math.abs(value) < 1e6 ? pretty(value) : value.toLocaleString("en", {notation: "compact", maximumSignificantDigits: 5});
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
  const finite = values.filter(Number.isFinite);
  let low = finite.reduce((a, b) => Math.min(a, b), finite[0] ?? 0);
  let high = finite.reduce((a, b) => Math.max(a, b), low);
  if (high - low < 1e-9 * Math.max(1, Math.abs(high))) high = low + 1;
  const power = 10 ** Math.floor(Math.log10((high - low) / 6));
  const step = power * [1, 2, 5, 10].find((factor) => (high - low) / (factor * power) <= 7);
  const first = Math.floor(low / step);
  const ticks = Array.from({length: Math.ceil(high / step) - first + 1}, (_, i) => (first + i) * step);
  [low, high] = [ticks[0], ticks.at(-1)];
  return {ticks, at: (value) => firstPixel + (lastPixel - firstPixel) * (value - low) / (high - low)};
}

// Each line has a name, xs and ys. An `error` for each y draws a band about it, and `dots` marks its
// points. Values that are no numbers are left out.
function drawLines(parent, title, xName, lines) {
  const [width, height, left, bottom] = [920, 280, 64, 238];
  // Steps of the golden angle keep any number of hues apart.
  const palette = lines.length <= colours.length ? colours : lines.map((_, i) => `hsl(${(202 + 137.5 * i) % 360} 70% 42%)`);
  const labels = legend(parent, lines.map(({name}) => name), palette);
  const svg = add(parent, "svg", {viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title});
  const pointsOf = ({xs, ys, error}, sign = 0) => xs.flatMap((value, row) =>
    Number.isFinite(value) && Number.isFinite(ys[row]) ? [[value, ys[row] + sign * (error?.[row] ?? 0)]] : []);
  const bandOf = (line) => [...pointsOf(line, 1), ...pointsOf(line, -1).reverse()];
  const shown = lines.flatMap(bandOf);
  const x = axis(shown.map((point) => point[0]), left, width - 40);
  const y = axis(shown.map((point) => point[1]), bottom, 12);
  const trace = (points) => points.map(([across, up]) => `${x.at(across).toFixed(1)},${y.at(up).toFixed(1)}`).join(" ");
  for (const tick of y.ticks) {
    add(svg, "line", {class: "grid", x1: left, x2: width - 40, y1: y.at(tick), y2: y.at(tick)});
    add(svg, "text", {x: left - 8, y: y.at(tick) + 4, "text-anchor": "end"}, short(tick));
  }
  for (const tick of x.ticks) {
    add(svg, "text", {x: x.at(tick), y: bottom + 18, "text-anchor": "middle"}, pretty(tick));
  }
  const caption = add(svg, "text", {x: width / 2, y: height - 4, "text-anchor": "middle"}, xName);
  lines.forEach((line, i) => {
    if (line.error) add(svg, "polygon", {fill: palette[i], opacity: 0.2, points: trace(bandOf(line))});
  });
  lines.forEach((line, i) => {
    const points = pointsOf(line);
    // The first point twice, so that a history of one row shows as a dot.
    const curve = add(svg, "polyline", {class: "series", stroke: palette[i], points: trace([...points.slice(0, 1), ...points])});
    labels[i].onpointerenter = labels[i].onpointerleave = ({type}) => curve.classList.toggle("picked", type === "pointerenter");
    for (const [across, up] of line.dots ? points : []) add(svg, "circle", {cx: x.at(across), cy: y.at(up), r: 3.5, fill: palette[i]});
  });
  svg.onpointermove = (event) => {
    const box = svg.getBoundingClientRect();
    const pixel = (event.clientX - box.left) * width / box.width;
    const miss = (value) => Math.abs(x.at(value) - pixel);
    const nearest = (xs) => xs.reduce((best, value, row) => miss(value) < miss(xs[best]) ? row : best, 0);
    const rows = lines.map(({xs}) => nearest(xs));
    const places = lines.map(({xs}, i) => xs[rows[i]]);
    caption.textContent = `${xName} ${pretty(places[nearest(places)])}`;
    lines.forEach(({name, ys}, i) => labels[i].textContent = `${name} ${pretty(ys[rows[i]] ?? "")}`);
  };
}

// Plots columns of `data`. `error`, if given, draws a band about the first series.
function drawCurves(parent, {title, x, series, error}, data) {
  drawLines(parent, title, x, series.map((name, i) => ({name, xs: data[x], ys: data[name], error: i === 0 ? error : undefined})));
}

// A bar for each named value, to either side of zero.
function drawBars(parent, id, title, values, format) {
  const table = add(parent, "table", {id, class: "bars"});
  add(table, "caption", {}, title);
  const low = Math.min(0, ...Object.values(values));
  const span = Math.max(0, ...Object.values(values)) - low || 1;
  for (const [name, value] of Object.entries(values)) {
    const row = add(table, "tr");
    add(row, "th", {}, name);
    add(row, "td", {}, format(value));
    const place = `margin-left: ${100 * (Math.min(value, 0) - low) / span}%; width: ${100 * Math.abs(value) / span}%`;
    add(add(row, "td"), "div", {style: `${place}; background: ${colours[value < 0 ? 1 : 0]}`});
  }
}

// Reloads a page that its program will write again. `written` is in seconds since 1970.
function addReloading(written) {
  const label = add(add(main, "p", {class: "faint"}, `Written at ${new Date(1000 * written).toLocaleString()}. `), "label");
  const box = add(label, "input", {id: "reload", type: "checkbox", checked: ""});
  label.append(" Reload every 15 s");
  setInterval(() => box.checked && location.reload(), 15000);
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

  function rewind(count, seconds = frameSeconds) {
    pause();
    [frames, frameSeconds] = [count, seconds];
    slider.max = count - 1;
    slider.value = 0;
    play();
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) pause();
  }

  rewind(frames);
  return {rewind};
}
