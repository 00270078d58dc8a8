// A canvas with its player. Returns the function that shows a film on it.
function addScreen(parent, prefix) {
  const [width, height] = [1840, 600];
  const canvas = add(parent, "canvas", {id: `${prefix}replay`, width, height, role: "img", "aria-label": "replay"});
  const pen = canvas.getContext("2d");
  const [stone, fire] = ["#c9c2b4", "#d55e00"];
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
    const {ground, obstacles, bodies, order, frames, stepSeconds, metresAcross, centres, mark} = film;
    const {step, reward, poses, springs = [], flames = []} = frames[index];
    const pixelsPerMetre = width / metresAcross;
    const left = centres[index][0] - metresAcross / 2;
    const bottom = centres[index][1] - 0.5 * height / pixelsPerMetre;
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
    for (const obstacle of obstacles) fill(obstacle, stone);
    for (const [i, colour] of order) {
      pen.save();
      pen.translate(poses[i][0], poses[i][1]);
      pen.rotate(poses[i][2]);
      fill(bodies[i], [colours[0], colours[1], colours[3], stone, fire][colour]);
      pen.restore();
    }
    for (const shape of [...springs, ...flames]) fill(shape, fire);
    pen.resetTransform();
    pen.fillStyle = "#1d2733";
    pen.font = "24px system-ui, sans-serif";
    for (let x = mark * Math.floor(left / mark); x < left + metresAcross; x += mark) {
      pen.fillText(`| ${pretty(x + 0)} m`, (x - left) * pixelsPerMetre, height - 12);
    }
    return `${(step * stepSeconds).toFixed(2)} s, reward ${reward.toFixed(1)}`;
  }

  return (next) => {
    film = next;
    player ??= addPlayer(parent, 1, 1, draw, prefix);
    player.rewind(film.frames.length, film.stepSeconds * (film.frames[1]?.step ?? 1));
  };
}
