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
  document.title = main.querySelector("h1").textContent = `yoke ${workload}`;
  add(main, "p", {}, run.headline);
  for (const warning of run.summary.results.warnings ?? []) add(main, "p", {class: "warning"}, warning);
  add(main, "p", {class: "faint"}, `${backend}, ${ranks > 1 ? `ranks: ${ranks}, ` : ""}threads: ${threads}, ${pretty(seconds)} s${digest ? `, digest ${digest}` : ""}`);
  if (run.written) addReloading(run.written);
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
