// A canvas with its player. Returns the function that shows a film on it.
function addScreen(parent, prefix) {
  const [width, height] = [1840, 600];
  const canvas = add(parent, "canvas", {id: `${prefix}replay`, width, height, role: "img", "aria-label": "replay"});
  const pen = canvas.getContext("2d");
  let film = null;
  let player = null;

  function fill(corners, colour) {
    pen.beginPath();
    for (const [x, y] of corners) pen.lineTo(x, y);
    pen.closePath();
    pen.fillStyle = colour;
    pen.fill();
    pen.stroke();
  }

  function draw(index) {
    const {ground, obstacles, bodies, frames, stepSeconds, pixelsPerMetre, centre} = film;
    const {step, reward, poses} = frames[index];
    const left = poses[0][0] - 0.35 * width / pixelsPerMetre;
    // Halfway with the first body's rise and fall, but never so little that it leaves the picture.
    const rise = poses[0][1] - frames[0].poses[0][1];
    const lag = Math.sign(rise) * Math.min(Math.abs(rise) / 2, 0.15 * height / pixelsPerMetre);
    const bottom = centre + rise - lag - 0.5 * height / pixelsPerMetre;
    pen.resetTransform();
    pen.fillStyle = "#eaf3fa";
    pen.fillRect(0, 0, width, height);
    pen.setTransform(pixelsPerMetre, 0, 0, -pixelsPerMetre,
                     -left * pixelsPerMetre, height + bottom * pixelsPerMetre);
    pen.lineWidth = 2.5 / pixelsPerMetre;
    pen.lineJoin = "round";
    pen.strokeStyle = "#1d2733";
    const floor = ground.reduce((low, [, y]) => Math.min(low, y), bottom) - 1;
    if (ground.length > 0) fill([...ground, [ground.at(-1)[0], floor], [ground[0][0], floor]], "#b5d3a2");
    for (const obstacle of obstacles) fill(obstacle, "#c9c2b4");
    // Limbs first, in pairs of one colour, so that the first body covers its joints.
    for (let i = bodies.length - 1; i >= 0; --i) {
      pen.save();
      pen.translate(poses[i][0], poses[i][1]);
      pen.rotate(poses[i][2]);
      fill(bodies[i], i === 0 ? colours[0] : colours[(i - 1) % 4 < 2 ? 1 : 3]);
      pen.restore();
    }
    pen.resetTransform();
    pen.fillStyle = "#3d5a33";
    pen.font = "24px system-ui, sans-serif";
    const mark = 5 * 10 ** Math.round(Math.log10(110 / pixelsPerMetre));
    for (let x = mark * Math.ceil(left / mark); x < left + width / pixelsPerMetre; x += mark) {
      pen.fillText(`| ${pretty(x + 0)} m`, (x - left) * pixelsPerMetre, height - 12);
    }
    return `${(step * stepSeconds).toFixed(2)} s, reward ${reward.toFixed(1)}`;
  }

  return (next) => {
    const corners = next.frames[0].poses.flatMap(([x, y, angle], i) => next.bodies[i].map(([u, v]) =>
      [x + u * Math.cos(angle) - v * Math.sin(angle), y + u * Math.sin(angle) + v * Math.cos(angle)]));
    const [across, up] = [0, 1].map((side) => corners.map((corner) => corner[side]));
    const span = (values) => Math.max(...values) - Math.min(...values);
    const pixelsPerMetre = Math.min(0.45 * height / span(up), 0.3 * width / span(across));
    film = {...next, pixelsPerMetre, centre: Math.min(...up) + span(up) / 2};
    player ??= addPlayer(parent, film.frames.length, film.stepSeconds * film.stride, draw, prefix);
    player.rewind(film.frames.length);
  };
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

if (run.scene.frames) addScreen(section("The champion's median test episode"), "")(run.scene);
if (run.scene.archive) drawArchive(run.scene.archive);
for (const {name, errors, data} of run.scene.predictions ?? []) {
  const title = `Held out: ${name}, with a root mean square error of ${errors}`;
  drawCurves(section(title), {title, x: "row", series: ["recorded", "predicted", "least squares"].filter((key) => key in data)}, data);
}
