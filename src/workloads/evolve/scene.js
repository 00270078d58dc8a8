function drawEpisodes(episodes) {
  const parent = section("The champion's test episodes");
  const choices = add(parent, "div", {class: "choices"});
  const buttons = episodes.map(({name}) => add(choices, "button", {id: name}, name));
  const story = add(choices, "span", {id: "story", class: "faint"});
  const show = addScreen(parent, "");
  episodes.forEach((episode, i) => buttons[i].onclick = () => {
    buttons.forEach((button, j) => button.setAttribute("aria-pressed", i === j));
    story.textContent = episode.story;
    show(episode.film);
  });
  // A typical episode comes first, and not a lucky one.
  (buttons[1] ?? buttons[0]).click();
}

function drawTest({reward_terms: terms, endings}) {
  const pair = add(section("What the test's score is made of"), "div", {class: "pair"});
  drawBars(pair, "reward-terms", "Mean of each reward term", terms, pretty);
  drawBars(pair, "endings", "How the episodes ended", endings, (share) => `${pretty(100 * share)}%`);
}

function drawArchive({x, y, values, films, ground, obstacles}) {
  const parent = section("The archive: the training fitness of each cell's elite");
  const columns = x.edges.length - 1;
  const cellOf = ({place}) => [place % columns, Math.floor(place / columns)];
  const least = (cost) => films.reduce((a, b) => cost(b) < cost(a) ? b : a);
  const playNear = (column, row) => play(least((film) => Math.hypot(cellOf(film)[0] - column, cellOf(film)[1] - row)));
  const map = drawMap(parent, {id: "archive", values, x, y, onclick: films.length > 0 ? playNear : undefined});
  if (films.length === 0) return;
  const frame = add(map.svg, "rect", {fill: "none", stroke: "#d55e00", "stroke-width": 3});
  const label = add(parent, "p", {id: "elite", class: "faint"});
  const show = addScreen(parent, "elite-");

  function play(film) {
    const [column, row] = cellOf(film);
    const [left, top] = [map.x(x.edges[column]), map.y(y.edges[row + 1])];
    const box = {x: left, y: top, width: map.x(x.edges[column + 1]) - left, height: map.y(y.edges[row]) - top};
    for (const [name, value] of Object.entries(box)) frame.setAttribute(name, value);
    label.textContent = `Cell ${column + 1}, ${row + 1}: fitness ${pretty(values[film.place])}. Click another to play it.`;
    show({...film, ground, obstacles});
  }

  play(least((film) => -values[film.place]));
}

if (run.scene.champion) addScreen(section("The champion so far, at the start of a validation episode"), "")(run.scene.champion);
if (run.scene.episodes?.length > 0) drawEpisodes(run.scene.episodes);
if (run.summary.results.reward_terms && !run.scene.predictions) drawTest(run.summary.results);
if (run.scene.archive) drawArchive(run.scene.archive);
for (const {name, errors, data} of run.scene.predictions ?? []) {
  const title = `Held out: ${name}, with a root mean square error of ${errors}`;
  drawCurves(section(title), {title, x: "row", series: ["recorded", "predicted", "least squares"].filter((key) => key in data)}, data);
}
