{
  const {genes} = run.scene;
  const profileBox = add(section("Ribosomes along a gene"), "div", {id: "profiles"});
  const show = ({gene, per_million}) => {
    profileBox.replaceChildren();
    add(profileBox, "p", {class: "faint"}, `The chance that a ribosome is at each codon of ${gene}.`);
    drawCurves(profileBox, {title: gene, x: "codon", series: ["density"]},
      {codon: per_million.map((_, site) => site + 1), density: per_million.map((value) => value / 1e6)});
  };
  genes.filter(({per_million}) => per_million).slice(0, 1).forEach(show);

  const parent = section("The most crowded genes");
  add(parent, "p", {class: "faint"}, "Click a name to see its profile. genes.csv has every gene.");
  const table = add(add(parent, "div", {style: "max-height: 420px; overflow-y: auto"}), "table", {id: "genes"});
  const columns = ["codons", "current", "density", "stationary"];
  const heading = add(table, "tr");
  for (const name of ["gene", ...columns]) add(heading, "th", {}, name);
  for (const entry of genes) {
    const row = add(table, "tr");
    const name = add(row, "td");
    if (entry.per_million) add(name, "button", {}, entry.gene).onclick = () => show(entry);
    else name.textContent = entry.gene;
    for (const column of columns) add(row, "td", {}, pretty(entry[column]));
  }
}
