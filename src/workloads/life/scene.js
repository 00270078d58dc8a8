if (run.scene.frames.length) {
  const {side, stride, frames} = run.scene;
  const size = run.summary.results.size;
  const parent = section(side < size ? `A corner of the world: ${pretty(side)} of ${pretty(size)} units` : "The world");
  const kinds = [["seed", "#d5dbe1"], ["food", colours[2]], ["obstacle", "#6b7682"], ["creature", colours[1]]];
  legend(parent, kinds.map(([name]) => name), kinds.map(([, colour]) => colour));

  function draw(pen, sprites) {
    const pixels = pen.canvas.width;
    const bits = (at) => sprites.charCodeAt(at) - 63;
    const length = (at) => (64 * bits(at) + bits(at + 1)) * pixels / 4096;
    pen.fillStyle = "#fafbfc";
    pen.fillRect(0, 0, pixels, pixels);
    pen.lineWidth = 2;
    kinds.forEach(([name, colour], kind) => {
      pen.fillStyle = colour;
      for (let at = 0; at < sprites.length; at += 7) {
        if (bits(at + 6) >> 4 !== kind) continue;
        const [x, y, radius] = [length(at), pixels - length(at + 2), Math.max(length(at + 4) / 4, 1.5)];
        const heading = -bits(at + 6) * Math.PI / 8;
        pen.beginPath();
        pen.arc(x, y, radius, heading, heading + 2 * Math.PI);
        pen.fill();
        if (name !== "creature") continue;
        pen.lineTo(x, y);
        pen.stroke();
      }
    });
  }

  const gap = frames.findIndex((frame, i) => i > 0 && frame.step > frames[i - 1].step + stride);
  const clips = gap < 0 ? [frames] : [frames.slice(0, gap), frames.slice(gap)];
  const pair = add(parent, "div", {class: "pair"});
  const pens = clips.map((clip, i) => add(pair, "canvas",
    {id: `world-${i}`, width: 900, height: 900, role: "img", "aria-label": `from step ${clip[0].step}`}).getContext("2d"));
  addPlayer(parent, Math.max(...clips.map((clip) => clip.length)), 1 / 20, (index) => {
    const shown = clips.map((clip) => clip[Math.min(index, clip.length - 1)]);
    shown.forEach((frame, i) => draw(pens[i], frame.sprites));
    return `step ${shown.map((frame) => pretty(frame.step)).join(" and ")}`;
  });
}
