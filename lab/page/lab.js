// A card per experiment.
import { $, asAdmin, explain, failureOf, report, send, statusLine } from "./api.js";
import { charts } from "./charts.js";
import { inEachLanguage, say, translated } from "./language.js";
import "./follow.js";

function addCard(experiment) {
  const card = $("experiment").content.firstElementChild.cloneNode(true);
  const part = (selector) => card.querySelector(selector);
  const show = statusLine(part(".status"));
  let results = [];
  const paint = () => {
    const { title, label, setup } = translated(experiment);
    part(".title").textContent = title;
    part("h2 small").textContent = label;
    part(".setup").textContent = setup;
    part("button").textContent = say("run");
    part("button").ariaLabel = `${say("run")}: ${title}`;
    part(".results").replaceChildren(...(results.length ? charts(experiment, results.map(translated)) : []));
  };
  part("button").addEventListener("click", () =>
    report(show, document.querySelectorAll("#experiments button"), async () => {
      show(() => say("running"));
      results = [];
      paint();
      results = await asAdmin("POST", `/admin/lab/${experiment.name}?lang=both`);
      paint();
      return () => "";
    }),
  );
  card.id = experiment.name;
  inEachLanguage(paint);
  $("experiments").append(card);
}

const showProblem = statusLine($("list-problem"));

async function listExperiments() {
  try {
    const { reply } = await send("GET", "/lab/experiments?lang=both");
    if (!reply.success) throw failureOf(reply);
    reply.data.forEach(addCard);
    showProblem(() => "");
  } catch (error) {
    showProblem(() => explain(error), true);
    setTimeout(listExperiments, 2000);
  }
}

listExperiments();
