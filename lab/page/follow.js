// Follow one shop: the buttons, and the tiers that answered them.
import { $, asAdmin, failureOf, report, send, statusLine } from "./api.js";
import { say } from "./language.js";
import { look, shopID } from "./live.js";

function showTiers(answers) {
  for (const item of $("tiers").children) {
    const count = answers.filter((answer) => answer.tier === item.dataset.tier).length;
    item.classList.toggle("answered", count > 0);
    item.querySelector("b").textContent = count ? `× ${count}` : "";
  }
}

// get succeeds for an absent shop too, because a tier has answered.
async function get(id, query = "") {
  const { reply, headers } = await send("GET", `/shop/${id}${query}`);
  const status = headers.get("Cache-Status");
  const tier = status?.match(/detail=([a-z]+)/)?.[1];
  if (!tier) throw failureOf(reply);
  return { shop: reply.data, status, tier };
}

async function read(id) {
  const answer = await get(id);
  showTiers([answer]);
  return () => (answer.shop ? say("found", id, answer.shop.name, answer.status) : say("notFound", id, answer.status));
}

// burst sends many reads together, since the local tier and the Bloom filter answer only under load.
// Each has an address of its own, because a browser may send identical requests one after another.
async function burst(tier, ids) {
  const settled = await Promise.allSettled(ids.map((id, i) => get(id, `?n=${i + 1}`)));
  const answers = settled.flatMap((request) => request.value ?? []);
  if (answers.length === 0) throw settled[0].reason;
  showTiers(answers);
  const count = answers.filter((answer) => answer.tier === tier).length;
  return () => say("burst", answers.length, ids.length, say(tier + (count ? "Answered" : "Silent"), count));
}

const absentID = () => 1e12 + Math.floor(Math.random() * 1e12);

// change reports what the server did. The reply is false if Redis had no entry to act on.
async function change(outcome, id, ...request) {
  const hadEntry = await asAdmin(...request);
  return () => say(hadEntry === false ? "nothingThere" : outcome, id);
}

const actions = {
  read,
  "read-burst": (id) => burst("local", Array(30).fill(id)),
  "read-absent": () => burst("bloom", Array.from({ length: 100 }, absentID)),
  rename: (id) => change("renamed", id, "PUT", "/shop", `{"id":${id},"name":${JSON.stringify($("new-name").value)}}`),
  "make-hot": (id) => change("madeHot", id, "POST", "/admin/cache/warm", `{"ids":[${id}],"ttlSeconds":10}`),
  cool: (id) => change("cooled", id, "DELETE", `/admin/cache/warm/${id}`),
  expire: (id) => change("expired", id, "POST", `/admin/cache/shop/${id}/expire`),
  delete: (id) => change("deleted", id, "DELETE", `/admin/cache/shop/${id}`),
};

const showOutcome = statusLine($("outcome"), () => say("begin"));

for (const [name, action] of Object.entries(actions)) {
  $(name).addEventListener("click", () =>
    report(showOutcome, $("follow").querySelectorAll("button"), async () => {
      showTiers([]);
      try {
        return await action(shopID());
      } finally {
        await look();
      }
    }),
  );
}

// Enter in a box presses the button beside it, unless it only confirms what an input method has composed.
for (const [box, button] of [["shop-id", "read"], ["new-name", "rename"]]) {
  $(box).addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.isComposing && event.keyCode !== 229) $(button).click();
  });
}

$("shop-id").addEventListener("input", () => {
  showTiers([]);
  showOutcome(() => say("begin"));
});
