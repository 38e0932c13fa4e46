// A card per experiment.
import { $, asAdmin, element, report } from "./api.js";
import { charts } from "./charts.js";
import "./follow.js";

const { data: experiments } = await (await fetch("/lab/experiments")).json();

for (const { name, title, lessons, setup } of experiments) {
  const card = $("experiment").content.firstElementChild.cloneNode(true);
  const status = card.querySelector(".status");
  card.id = name;
  card.querySelector("h2").append(title, element("small", "", `lesson ${lessons}`));
  card.querySelector(".setup").textContent = setup;
  card.querySelector("button").addEventListener("click", () =>
    report(status, document.querySelectorAll("#experiments button"), async () => {
      status.textContent = "Running. The longest takes about 20 seconds…";
      card.querySelector(".results").replaceChildren(...charts(await asAdmin("POST", `/admin/lab/${name}`)));
      return "";
    }),
  );
  $("experiments").append(card);
}
