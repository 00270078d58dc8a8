const namesIn = (objects) => [...new Set(objects.flatMap(Object.keys))];
const remark = ({trouble, results}) => [trouble, results.warnings].filter(Boolean).join(" ");
const hasBands = run.groups.some(({runs}) => runs > 1);

// Each cell is a text, or a text and the address that it links to.
function drawGrid(title, id, heads, rows) {
  const table = add(add(section(title), "div", {class: "wide"}), "table", {id});
  const top = add(table, "tr");
  for (const head of heads) add(top, "th", {}, head);
  for (const cells of rows) {
    const row = add(table, "tr");
    for (const cell of cells) {
      if (Array.isArray(cell)) add(add(row, "td"), "a", {href: cell[1]}, cell[0]);
      else add(row, "td", {}, cell);
    }
  }
}

// Adds menus, and calls draw(area, ...choices) now and at each change.
function addMenus(parent, menus, draw) {
  const row = add(parent, "div", {class: "choices"});
  const area = add(parent, "div");
  const lists = menus.map(({id, label, options}) => {
    const list = add(add(row, "label", {}, `${label} `), "select", {id});
    for (const option of options) add(list, "option", {value: option}, option);
    list.onchange = redraw;
    return list;
  });

  function redraw() {
    area.replaceChildren();
    draw(area, ...lists.map(({value}) => value));
  }

  redraw();
}

// The band is carried over to first order.
function logarithmic({name, xs, ys, error}) {
  return {name, xs, ys: ys.map(Math.log10), error: error?.map((band, row) => band / (ys[row] * Math.LN10))};
}

function drawHistories() {
  const columns = namesIn(run.groups.map(({curves}) => curves));
  if (columns.length === 0) return;
  const rises = (values) => values.at(-1) > values[0] && values.every((value, row) => row === 0 || value >= values[row - 1]);
  const isAxis = (name, i) => i === 0 || run.groups.every(({curves}) => !curves[name] || rises(curves[name].mean));
  const parent = section(hasBands ? "Histories: the mean over the seeds, with its 95% band" : "Histories");
  if (hasBands) add(parent, "p", {class: "faint"}, "A run that ends before the others holds its last values.");
  const plotted = columns.slice(1).sort((a, b) => (a === "steps") - (b === "steps"));  // The cost comes last.
  addMenus(parent, [{id: "x", label: "Against", options: columns.filter(isAxis)}], (area, x) => {
    for (const name of plotted.filter((other) => other !== x)) {
      const lines = run.groups.filter(({curves}) => curves[name] && curves[x]).map((group) =>
        ({name: group.name, xs: group.curves[x].mean, ys: group.curves[name].mean, error: group.curves[name].band}));
      if (lines.length === 0) continue;
      const values = lines.flatMap(({ys}) => ys).filter(Number.isFinite).sort((a, b) => a - b);
      const isLog = values[0] > 0 && values.at(-1) > 1e5 * values[0];  // As a residual is.
      const title = isLog ? `log10 ${name}` : name;
      add(area, "h3", {}, title);
      drawLines(area, title, x, isLog ? lines.map(logarithmic) : lines);
    }
  });
}

function drawResponse() {
  const keys = namesIn(run.groups.map((group) => group.keys));
  const varies = (key) => new Set(run.groups.map((group) => group.keys[key])).size > 1;
  const numeric = keys.filter((key) => varies(key) && run.groups.every((group) => Number.isFinite(Number(group.keys[key]))));
  // A score on held-out episodes comes first, since the best of many validations flatters. Results
  // that are constant, or that repeat a key, come last.
  const isDull = (name) => new Set(run.groups.map(({results}) => results[name]?.mean)).size < 2 || keys.some((key) => key.endsWith(`.${name}`));
  const rank = (name) => isDull(name) ? 2 : name.startsWith("test_") ? 0 : 1;
  const results = namesIn(run.groups.map((group) => group.results)).sort((a, b) => rank(a) - rank(b));
  if (numeric.length === 0 || results.length === 0) return;
  const menus = [{id: "result", label: "Show", options: results}, {id: "key", label: "against", options: numeric}];
  addMenus(section("A result against a key"), menus, (area, result, key) => {
    const lines = new Map();
    for (const group of [...run.groups].sort((a, b) => a.keys[key] - b.keys[key])) {
      if (!group.results[result]) continue;
      const name = keys.filter((other) => other !== key).map((other) => `${other} = ${group.keys[other]}`).join(", ") || result;
      if (!lines.has(name)) lines.set(name, {name, xs: [], ys: [], error: hasBands ? [] : undefined, dots: true});
      const {xs, ys, error} = lines.get(name);
      xs.push(Number(group.keys[key]));
      ys.push(group.results[result].mean);
      error?.push(group.results[result].band ?? 0);
    }
    drawLines(area, result, key, [...lines.values()]);
  });
}

function drawMeans() {
  const names = namesIn(run.groups.map(({results}) => results));
  const text = (result) => !result ? "" : pretty(result.mean) + (result.band > 1e-12 * Math.abs(result.mean) ? ` ± ${pretty(result.band)}` : "");
  drawGrid("Results: the mean over the seeds, with its 95% interval", "means", ["", "seeds", ...names],
           run.groups.map(({name, runs, results}) => [name, String(runs), ...names.map((result) => text(results[result]))]));
}

// A sweep's points are rows, since they are many. A few compared runs are columns.
function drawRuns() {
  const [keys, results] = ["keys", "results"].map((part) => namesIn(run.runs.map((one) => one[part])).filter((name) => name !== "warnings"));
  const result = (one, name) => pretty(one.results[name] ?? "");
  if (run.isSweep) {
    const link = ({name}) => ["report", `./${encodeURIComponent(name)}/report.html`];
    drawGrid("Points", "points", ["", ...keys, ...results, ""], run.runs.map((one) => [
      "seconds" in one.results ? link(one) : "", ...keys.map((key) => one.keys[key]), ...results.map((name) => result(one, name)), remark(one)]));
    return;
  }
  const heads = ["", ...run.runs.map(({name}) => name)];
  if (keys.length > 0) drawGrid("Keys that differ", "keys", heads, keys.map((key) => [key, ...run.runs.map((one) => one.keys[key])]));
  if (results.length > 0) drawGrid("Results", "results", heads, results.map((name) => [name, ...run.runs.map((one) => result(one, name))]));
}

add(main, "p", {}, run.headline);
if (run.written) addReloading(run.written);
const remarks = new Map();  // Runs that have the same remark share a line.
for (const one of run.runs.filter((other) => remark(other) && other.trouble !== "unfinished")) {
  remarks.set(remark(one), [...remarks.get(remark(one)) ?? [], one.name]);
}
for (const [text, [name, ...others]] of [...remarks].slice(0, 10)) {
  add(main, "p", {class: "warning"}, `${name}${others.length > 0 ? ` and ${others.length} more` : ""}: ${text}`);
}
if (remarks.size > 10) add(main, "p", {class: "warning"}, `There are ${remarks.size - 10} more such remarks.`);
if (run.isSweep) drawResponse();
if (hasBands) drawMeans();
drawRuns();
drawHistories();
