{
  const {advice, readings} = run.summary.results;
  const distinct = (rows, key) => [...new Set(rows.map((row) => row[key]))];
  const micro = (seconds) => pretty(1e6 * seconds);

  function drawAgainstSize(parent, rows, unit) {
    const series = distinct(rows, "way");
    const x = `log2 ${unit}`;
    const plot = (title, value) => {
      add(parent, "p", {class: "faint"}, title);
      drawCurves(parent, {title, x, series}, {
        [x]: distinct(rows, "size").map(Math.log2),
        ...Object.fromEntries(series.map((way) => [way, rows.filter((row) => row.way === way).map(value)])),
      });
    };
    if (!rows[0].unit) return plot("Percent of the time that is the kernel's own", (row) => 100 * row.share);
    plot(rows[0].unit, (row) => row.rate);
    plot("log10 microseconds", (row) => Math.log10(1e6 * row.median_seconds));
  }

  // A bar is a speed, against the ceiling or else against the fastest way.
  function drawRows(parent, rows, unit) {
    const table = add(parent, "table", {class: "readings"});
    const head = add(table, "tr");
    for (const name of ["way", "median, µs", "quartiles", "rate", "of the ceiling", ""]) add(head, "th", {}, name);
    const least = Math.min(...rows.map((row) => row.median_seconds ?? Infinity));
    for (const row of rows) {
      const line = add(table, "tr");
      add(line, "td", {}, row.size ? `${row.way}, ${pretty(row.size)} ${unit}` : row.way);
      if (row.note) {
        add(line, "td", {class: "faint", colspan: 5}, row.note);
        continue;
      }
      add(line, "td", {}, micro(row.median_seconds));
      add(line, "td", {}, `${micro(row.low_seconds)} to ${micro(row.high_seconds)}`);
      add(line, "td", {}, row.unit ? `${pretty(row.rate)} ${row.unit}` : "");
      add(line, "td", {}, row.ceiling ? `${(100 * row.share).toFixed(0)}% of ${row.ceiling}` : "");
      const width = 100 * Math.min(1, row.share ?? least / row.median_seconds);
      const track = add(add(line, "td"), "div", {style: "width: 100px; background: var(--rule)"});
      add(track, "div", {style: `width: ${width}px; height: 11px; background: ${colours[0]}`});
    }
  }

  const list = add(section("Advice"), "ul", {id: "advice"});
  for (const sentence of advice) add(list, "li", {}, sentence);

  for (const task of distinct(readings, "task")) {
    const rows = readings.filter((row) => row.task === task);
    const measured = rows.filter((row) => !row.note);
    const unit = run.scene.units[rows[0].section];
    let parent = section(`${rows[0].section}: ${task}`);
    if (!measured.length) {
      add(parent, "p", {class: "faint"}, `This ${rows[0].note}.`);
      continue;
    }
    if (unit) {
      drawAgainstSize(parent, measured, unit);
      parent = add(parent, "details");
      add(parent, "summary", {}, "Table");
    }
    drawRows(parent, rows, unit);
  }
}
