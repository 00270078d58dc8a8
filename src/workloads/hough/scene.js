{
  const {name, size: [width, height], covered, jpeg, lines, segments, circles, accumulator} = run.scene;
  const parent = section(name);
  const controls = add(parent, "div", {class: "controls"});
  const svg = add(parent, "svg", {id: "found", viewBox: `-0.5 -0.5 ${width} ${height}`, role: "img",
                                  style: `max-width: ${Math.min(920, 800 * width / height)}px; margin-top: 8px`});
  const href = URL.createObjectURL(new Blob([new Uint8Array(jpeg)], {type: "image/jpeg"}));
  add(svg, "image", {href, x: -0.5, y: -0.5, width: covered[0], height: covered[1]});
  const layer = (title, shapes, colour, thickness, draw) => {
    if (!shapes.length) return;
    const group = add(svg, "g", {id: title, fill: "none", stroke: colour, "stroke-width": thickness});
    for (const shape of shapes) add(group, ...draw(shape)).setAttribute("vector-effect", "non-scaling-stroke");
    const label = add(controls, "label", {style: `border-bottom: 3px solid ${colour}`});
    add(label, "input", {type: "checkbox", checked: ""}).onchange = (event) => {
      group.style.display = event.target.checked ? "" : "none";
    };
    add(label, "span", {}, ` the strongest ${shapes.length} ${title}`);
  };
  const far = width + height;
  layer("lines", lines, "#ff4f7b", 1, ([rho, theta]) => {
    const [cos, sin] = [Math.cos(theta), Math.sin(theta)];
    return ["line", {x1: rho * cos - far * sin, y1: rho * sin + far * cos, x2: rho * cos + far * sin, y2: rho * sin - far * cos}];
  });
  layer("segments", segments, "#ffc400", 3, ([x1, y1, x2, y2]) => ["line", {x1, y1, x2, y2}]);
  layer("circles", circles, "#00d5ff", 3, ([cx, cy, r]) => ["circle", {cx, cy, r}]);

  if (accumulator) {
    const edges = ([first, step, count]) => Array.from({length: count + 1}, (_, i) => first + i * step);
    const map = drawMap(section("Votes"), {
      id: "accumulator", values: accumulator.values,
      x: {name: "theta", edges: edges(accumulator.theta)}, y: {name: "rho", edges: edges(accumulator.rho)},
    });
    for (const [rho, theta] of lines) add(map.svg, "circle", {cx: map.x(theta), cy: map.y(rho), r: 6, fill: "none", stroke: "#ff4f7b"});
  }
}
