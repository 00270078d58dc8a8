{
  const {sites, plain, ring, watched, alphas, betas, profiles, times, bin_sites, per_mille} = run.scene;
  const batch = alphas.length * betas.length > 1;
  const result = (name, point) => [run.summary.results[name]].flat()[point];
  const describe = (point) => ring ? `${result("particles", 0)} particles on a ring` : `alpha ${pretty(result("alpha", point))}, beta ${pretty(result("beta", point))}`;

  const profileBox = add(section("Density profile"), "div", {id: "profiles"});
  const showProfiles = (point) => {
    profileBox.replaceChildren();
    for (const {title, first, sites: length, measured, error, exact, current} of profiles[point]) {
      add(profileBox, "p", {class: "faint"}, `${title}, at ${describe(point)}. The band is a site's error.`);
      const site = measured.map((_, bin) => first + 0.5 + (bin + 0.5) * length / measured.length);
      const series = exact ? ["measured", "exact"] : ["measured"];
      drawCurves(profileBox, {title, x: "site", series, error}, {site, measured, exact});
      if (current) drawCurves(profileBox, {title: `${title}: current`, x: "site", series: ["current"]}, {site, current});
    }
  };
  showProfiles(0);

  if (watched.length) {
    const parent = section("Hops across the watched bonds");
    add(parent, "p", {class: "faint"}, `The mean over the replicas, at ${describe(0)}. The band is their standard deviation.`);
    drawLines(parent, "Watched bonds", "time", watched.map(({bond, mean, deviation}) => ({name: `bond ${bond}`, xs: times, ys: mean, error: deviation})));
  }

  const bins = per_mille.length / times.length;
  const picture = section("Space and time");
  add(picture, "p", {class: "faint"}, `The density of one lattice, at ${describe(0)}.`);
  drawMap(picture, {
    id: "space-time", values: per_mille.map((value) => value / 1000),
    x: {name: "site", edges: Array.from({length: bins + 1}, (_, i) => Math.min(i * bin_sites, sites))},
    y: {name: "time", edges: edgesAround(times, 0, times.at(-1))},
  });

  // A cell for each point, over the phases of an endless lattice.
  const diagram = section("Phase diagram");
  if (batch) add(diagram, "p", {class: "faint"}, "Click a point to see its profile.");
  const pair = add(diagram, "div", {class: "pair"});
  const rising = (rates) => [...new Set(rates)].sort((a, b) => a - b);
  const grid = Array.from({length: 100}, (_, i) => (i + 0.5) / 100);
  const spread = (rates) => batch ? rising(rates) : grid.map((share) => share * Math.max(1, 1.1 * rates[0]));
  const [xs, ys] = [spread(alphas), spread(betas)];
  const pointAt = (alpha, beta) => alphas.indexOf(alpha) * betas.length + betas.indexOf(beta);
  const theory = {
    density: (alpha, beta) => alpha === beta || Math.min(alpha, beta) >= 0.5 ? 0.5 : alpha < beta ? alpha : 1 - beta,
    current: (alpha, beta) => theory.density(alpha, beta + 1e-12) * (1 - theory.density(alpha, beta + 1e-12)),
  };
  for (const name of batch || plain ? ["density", "current"] : []) {
    const box = add(pair, "div");
    add(box, "p", {}, batch ? `Measured ${name}` : `The ${name} of an endless lattice, and this run`);
    const {svg, x, y} = drawMap(box, {
      id: `phases-${name}`, width: 450,
      values: ys.flatMap((beta) => xs.map((alpha) => batch ? result(name, pointAt(alpha, beta)) : theory[name](alpha, beta))),
      x: {name: "alpha", edges: edgesAround(xs)}, y: {name: "beta", edges: edgesAround(ys)},
      onclick: (column, row) => batch && profiles[pointAt(xs[column], ys[row])] && showProfiles(pointAt(xs[column], ys[row])),
    });
    const far = Math.max(1, ...alphas, ...betas) * 2;
    const path = `M${x(0)},${y(0)} L${x(0.5)},${y(0.5)} V${y(far)} M${x(0.5)},${y(0.5)} H${x(far)}`;
    if (plain) add(svg, "path", {d: path, fill: "none", stroke: "#fff", "stroke-width": 2});
    if (!batch) add(svg, "circle", {cx: x(alphas[0]), cy: y(betas[0]), r: 6, fill: colours[1], stroke: "#000"});
  }
  if (!batch && !plain) diagram.remove();
}
