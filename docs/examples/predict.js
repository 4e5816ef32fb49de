// Predicts classes with a saved model, from the keys that docs/data.md lists.
// Usage: node predict.js MODEL < ROWS, where ROWS is JSON: [["fog", 20], ["sun", null]]
const fs = require("fs");
const model = JSON.parse(fs.readFileSync(process.argv[2], "utf8"));

function features(row) {
  return model.columns.flatMap((column, j) => {
    const own = column.categories
      ? column.categories.map((category) => Number(row[j] === category))
      : [row[j] ?? column.median];
    return column.has_holes ? [...own, Number(row[j] === null)] : own;
  });
}

function output(node, x) {
  if (node.feature === undefined) return node; // a leaf
  return output(x[node.feature] <= node.threshold ? node.left : node.right, x);
}

function scores(x) {
  const alpha = (round) => Number(String(round.alpha).replace(/^(-?)inf$/, "$1Infinity"));
  const decidesAlone = Math.abs(alpha(model.rounds.at(-1))) === Infinity;
  const f = model.classes.length === 2 ? [0] : model.classes.map(() => 0);
  for (const round of model.rounds.slice(decidesAlone ? -1 : 0)) {
    if (Number.isNaN(alpha(round))) throw new Error("fit the model without --exact");
    const h = output(round.stump ?? round.tree, x);
    const share = (k) => (f.length === 1 ? h : (h[k] ?? (h === k ? 1 : -1)));
    f.forEach((_, k) => (f[k] += alpha(round) * share(k)));
  }
  return f;
}

if (model.variant === "r2") throw new Error("r2 predicts numbers, not classes");
for (const row of JSON.parse(fs.readFileSync(0, "utf8"))) {
  const f = scores(features(row));
  const winner = f.length === 1 ? Number(f[0] > 0) : f.indexOf(Math.max(...f));
  console.log([model.classes[winner], ...f].join(","));
}
