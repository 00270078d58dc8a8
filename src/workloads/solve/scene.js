{
  const {grid, places, values, stages, passages} = run.scene;
  const rows = run.history.residual.flatMap((residual, row) => residual > 0 ? [row] : []);
  if (rows.length) {
    drawCurves(section("Residual"), {title: "Residual", x: "iteration", series: ["log10 residual"]}, {
      iteration: rows.map((row) => run.history.iteration[row]),
      "log10 residual": rows.map((row) => Math.log10(run.history.residual[row])),
    });
  }

  const field = section("Solution");
  if (values.includes(null)) {
    add(field, "p", {class: "faint"}, "It is not finite.");
  } else if (grid) {
    const edges = [...places, grid];
    drawMap(add(field, "div", {style: "max-width: 560px"}), {id: "field", values, x: {name: "column", edges}, y: {name: "line", edges}, width: 450});
  } else {
    drawCurves(field, {title: "Solution", x: "row", series: ["value"]}, {row: places.map((place) => place + 1), value: values});
  }

  if (passages.length) {
    const parent = section("Overlap");
    add(parent, "p", {class: "faint"}, `The first ${passages.length} transfers, a colour each, on their way through the stages.`);
    const svg = add(parent, "svg", {id: "overlap", viewBox: "0 0 920 150", role: "img", "aria-label": "overlap"});
    const origin = passages[0][0][0];
    const x = axis([0, 1000 * (Math.max(...passages.flat().map(([start, seconds]) => start + seconds)) - origin)], 80, 890);
    for (const tick of x.ticks) {
      add(svg, "line", {class: "grid", x1: x.at(tick), x2: x.at(tick), y1: 0, y2: 106});
      add(svg, "text", {x: x.at(tick), y: 122, "text-anchor": "middle"}, pretty(tick));
    }
    add(svg, "text", {x: 485, y: 144, "text-anchor": "middle"}, "ms");
    stages.forEach((name, stage) => {
      add(svg, "text", {x: 70, y: 24 + 34 * stage, "text-anchor": "end"}, name);
      passages.forEach((passage, i) => {
        const [start, seconds] = passage[stage];
        add(svg, "rect", {x: x.at(1000 * (start - origin)), y: 6 + 34 * stage, height: 26,
          width: x.at(1000 * seconds) - x.at(0), fill: colours[i % colours.length]});
      });
    });
  }
}
