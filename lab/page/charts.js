// Draws the results of one experiment.
import { element } from "./api.js";
import { say } from "./language.js";

const tone = (result) => (result.cured ? "cured" : "broken");

export function charts(experiment, results) {
  const { skipped, conclusion } = results.at(-1);
  if (skipped) return [element("p", "skipped", skipped)];
  const panels = experiment.overTime ? overTime(results) : results.filter((result) => result.timeline).map(timeline);
  const ending = element("p", "conclusion", element("b", "", say("conclusion")), conclusion);
  return [...bars(results), element("div", "panels", ...panels), ending];
}

// bars scales each figure to its largest value among the variants.
function bars(results) {
  const table = results.map((result) => result.figures);
  return results.map((result, row) => {
    const cells = table[row].map(({ name, value }, column) => {
      const fill = element("div", "");
      const largest = Math.max(...table.map((other) => other[column].value));
      fill.style.width = value ? `max(3px, ${(100 * value) / largest}%)` : "0";
      return element("div", "bar", element("span", "", name), element("b", "", value), element("div", "track", fill));
    });
    const name = element("div", "name", result.variant, element("small", "", result.file ?? say("noCure")));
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
      const column = element("div", "");
      column.style.height = queries ? `max(2px, ${(100 * queries) / highest}%)` : "0";
      return column;
    });
    const axis = [say("seconds", 0), say("peak", result.peakQueriesPerSecond), say("seconds", length / 10)].map((text) => element("span", "", text));
    return element("figure", tone(result), element("figcaption", "", result.variant), element("div", "columns", ...columns), element("div", "axis", ...axis));
  });
}

// timeline gives each actor a lane. Time runs downwards.
function timeline(result) {
  const reader = result.timeline.at(-1).actor; // The last step is a read, and its lane goes on the right.
  const actors = [...new Set(result.timeline.map((step) => step.actor))].sort((a, b) => (a === reader) - (b === reader));
  const place = (node, actor, row) => {
    Object.assign(node.style, { gridColumn: actors.indexOf(actor) + 1, gridRow: row });
    return node;
  };
  const lanes = actors.flatMap((actor) => [
    place(element("div", "actor", actor), actor, 1),
    place(element("div", "lane"), actor, `2 / span ${result.timeline.length}`),
  ]);
  const steps = result.timeline.map(({ actor, action, stale }, i) =>
    place(element("div", "step", element("i", "", i + 1), stale ? say("stale", action) : action), actor, i + 2),
  );
  return element("figure", tone(result), element("figcaption", "", result.variant), element("div", "lanes", ...lanes, ...steps));
}
