(function playChampion() {
  const {stepSeconds, stride, ground, bodies, frames} = run.scene;
  const [width, height, pixelsPerMetre] = [1840, 600, 110];
  const parent = section("The champion's median test episode");
  const canvas = add(parent, "canvas", {id: "replay", width, height, role: "img", "aria-label": "replay"});
  const pen = canvas.getContext("2d");
  const groundLevel = ground.reduce((sum, [, y]) => sum + y, 0) / ground.length;

  function fill(corners, colour) {
    pen.beginPath();
    for (const [x, y] of corners) pen.lineTo(x, y);
    pen.closePath();
    pen.fillStyle = colour;
    pen.fill();
    pen.stroke();
  }

  function draw(index) {
    const {step, reward, poses} = frames[index];
    const left = Math.max(ground[0][0], poses[0][0] - 0.35 * width / pixelsPerMetre);
    const bottom = (groundLevel - 1.2 + poses[0][1] - 3.3) / 2;
    pen.resetTransform();
    pen.fillStyle = "#eaf3fa";
    pen.fillRect(0, 0, width, height);
    pen.setTransform(pixelsPerMetre, 0, 0, -pixelsPerMetre,
                     -left * pixelsPerMetre, height + bottom * pixelsPerMetre);
    pen.lineWidth = 2.5 / pixelsPerMetre;
    pen.lineJoin = "round";
    pen.strokeStyle = "#1d2733";
    fill([...ground, [ground.at(-1)[0], bottom - 1], [ground[0][0], bottom - 1]], "#b5d3a2");
    // Limbs first, in pairs of one colour, so that the hull covers the hips.
    for (let i = bodies.length - 1; i >= 0; --i) {
      pen.save();
      pen.translate(poses[i][0], poses[i][1]);
      pen.rotate(poses[i][2]);
      fill(bodies[i], i === 0 ? colours[0] : colours[i <= 2 ? 1 : 3]);
      pen.restore();
    }
    pen.resetTransform();
    pen.fillStyle = "#3d5a33";
    pen.font = "24px system-ui, sans-serif";
    for (let x = 5 * Math.ceil(left / 5); x < left + width / pixelsPerMetre; x += 5) {
      pen.fillText(`| ${x} m`, (x - left) * pixelsPerMetre, height - 12);
    }
    return `${(step * stepSeconds).toFixed(2)} s, reward ${reward.toFixed(1)}`;
  }

  addPlayer(parent, frames.length, stepSeconds * stride, draw);
})();
