{
  const {fan_ins: fanIns, outputs} = run.scene;
  for (const [title, series] of [["Activity", ["mean_magnitude", "mean", "largest"]],
                                 ["Shares of the neurons", ["positive", "saturated"]]]) {
    drawCurves(section(title), {title, x: "step", series}, run.history);
  }

  if (outputs.names.length) {
    const parent = section(run.summary.results.batch > 1 ? "Outputs of member 0" : "Outputs");
    const series = outputs.names.slice(0, colours.length).map((name) => `neuron ${name}`);
    const data = Object.fromEntries(series.map((name, i) => [name, outputs.values[i]]));
    drawCurves(parent, {title: "Outputs", x: "step", series}, {...data, step: outputs.steps});
    if (outputs.names.length > series.length) {
      drawMap(parent, {id: "outputs", values: outputs.values.flat(), x: {name: "step", edges: edgesAround(outputs.steps)},
                       y: {name: "output", edges: edgesAround([...outputs.names.keys()])}});
    }
  }

  // A bar for each fan-in, or for each doubling where they spread widely.
  const [least, most] = [fanIns[0][0], fanIns.at(-1)[0]];
  const wide = most - least > 40;
  const barOf = (fanIn) => wide ? 32 - Math.clz32(fanIn) : fanIn;
  const label = (bar) => !wide || bar < 2 ? pretty(bar) : `${pretty(2 ** (bar - 1))}+`;
  const counts = new Array(barOf(most) - barOf(least) + 1).fill(0);
  for (const [fanIn, count] of fanIns) counts[barOf(fanIn) - barOf(least)] += count;

  const [left, right, bottom] = [84, 900, 238];
  const svg = add(section("Fan-in"), "svg", {id: "fan-in", viewBox: "0 0 920 280", role: "img", "aria-label": "Neurons by fan-in"});
  const y = axis([0, ...counts], bottom, 12);
  for (const tick of y.ticks) {
    add(svg, "line", {class: "grid", x1: left, x2: right, y1: y.at(tick), y2: y.at(tick)});
    add(svg, "text", {x: left - 8, y: y.at(tick) + 4, "text-anchor": "end"}, pretty(tick));
  }
  const pitch = (right - left) / counts.length;
  counts.forEach((count, i) => {
    const [middle, width] = [left + (i + 0.5) * pitch, Math.min(0.8 * pitch, 80)];
    const height = count && Math.max(bottom - y.at(count), 1);
    const bar = add(svg, "rect", {x: middle - width / 2, y: bottom - height, width, height, fill: colours[0]});
    add(bar, "title", {}, `${pretty(count)} neurons`);
    add(svg, "text", {x: middle, y: bottom + 18, "text-anchor": "middle"}, label(barOf(least) + i));
  });
  add(svg, "text", {x: 460, y: 276, "text-anchor": "middle"}, "neurons, by their count of inputs");
}
