if (run.scene.names.length > 0) {
  const {active, names, marks, length, fastest} = run.scene;
  const shown = names.length < active ? `${names.length} of the ${pretty(active)} neurons that fired` : "each neuron that fired";
  const parent = section(`Spikes of trial 0: a row for ${shown}`);
  const [left, right, top, bottom] = [130, 900, 10, 10 + Math.min(420, 24 * names.length)];
  const svg = add(parent, "svg", {id: "raster", viewBox: `0 0 920 ${bottom + 42}`, role: "img", "aria-label": "Spike raster"});
  const x = axis([0, length], left, right);
  for (const tick of x.ticks) {
    add(svg, "line", {class: "grid", x1: x.at(tick), x2: x.at(tick), y1: top, y2: bottom});
    add(svg, "text", {x: x.at(tick), y: bottom + 18, "text-anchor": "middle"}, pretty(tick));
  }
  add(svg, "text", {x: (left + right) / 2, y: bottom + 38, "text-anchor": "middle"}, "ms");
  const pitch = (bottom - top) / names.length;
  for (let row = 0; row < names.length; row += Math.ceil(18 / pitch)) {
    add(svg, "text", {x: left - 8, y: top + (row + 0.5) * pitch + 4, "text-anchor": "end"}, names[row].slice(-18));
  }
  const stroke = ([time, row]) => `M${x.at(time).toFixed(1)} ${(top + (row + 0.1) * pitch).toFixed(1)}v${Math.max(0.8 * pitch, 1).toFixed(1)}`;
  add(svg, "path", {d: marks.map(stroke).join(""), stroke: colours[0], "stroke-width": 1});
  drawBars(section("The fastest neurons"), "fastest", "Mean rate over all trials, in Hz", Object.fromEntries(fastest), pretty);
}
