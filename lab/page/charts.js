// Draws the results of one experiment.
import { element } from "./api.js";

const tone = (result) => (result.cured ? "cured" : "broken");

export function charts(results) {
  const races = results.filter((result) => result.timeline);
  return [...bars(results), element("div", "panels", ...(races.length ? races.map(timeline) : overTime(results)))];
}

const figures = (result) => [
  { name: "queries", value: result.dbQueries },
  { name: "peak queries/s", value: result.peakQueriesPerSecond },
  { name: "stale reads", value: result.staleReads },
  { name: "p99 ms", value: Math.round(result.p99Ms * 10) / 10 },
  { name: "errors", value: result.errors },
  ...(result.figures ?? []),
];

// bars scales each figure to its largest value among the variants.
function bars(results) {
  const table = results.map(figures);
  return results.map((result, row) => {
    const cells = table[row].map(({ name, value }, column) => {
      const fill = element("div", "");
      const largest = Math.max(...table.map((other) => other[column].value));
      fill.style.width = value ? `max(3px, ${(100 * value) / largest}%)` : "0";
      return element("div", "bar", element("span", "", name), element("b", "", value), element("div", "track", fill));
    });
    const name = element("div", "name", result.variant, element("small", "", result.file ?? "has the problem"));
    return element("div", `variant ${tone(result)}`, name, element("div", "bars", ...cells));
  });
}

// overTime draws every variant on the same scales.
function overTime(results) {
  const highest = Math.max(1, ...results.flatMap((result) => result.queriesOverTime));
  const length = Math.max(...results.map((result) => result.queriesOverTime.length));
  return results.map((result) => {
    const columns = Array.from({ length }, (_, i) => {
      const queries = result.queriesOverTime[i] ?? 0;
      const column = Object.assign(element("div", ""), { title: `${queries} queries` });
      column.style.height = queries ? `max(2px, ${(100 * queries) / highest}%)` : "0";
      return column;
    });
    const axis = ["0 s", `0–${highest} queries / 0.1 s`, `${length / 10} s`].map((text) => element("span", "", text));
    return element("figure", tone(result), element("figcaption", "", result.variant), element("div", "columns", ...columns), element("div", "axis", ...axis));
  });
}

// timeline gives each actor a lane. Time runs downwards.
function timeline(result) {
  const actors = [...new Set(result.timeline.map((step) => step.actor))].sort((a, b) => (a === "reader") - (b === "reader"));
  const place = (node, actor, row) => {
    Object.assign(node.style, { gridColumn: actors.indexOf(actor) + 1, gridRow: row });
    return node;
  };
  const lanes = actors.flatMap((actor) => [
    place(element("div", "actor", actor), actor, 1),
    place(element("div", "lane"), actor, `2 / span ${result.timeline.length}`),
  ]);
  const steps = result.timeline.map(({ actor, action, stale }, i) =>
    place(element("div", "step", element("i", "", i + 1), action + (stale ? ": stale" : "")), actor, i + 2),
  );
  return element("figure", tone(result), element("figcaption", "", result.variant), element("div", "lanes", ...lanes, ...steps));
}
