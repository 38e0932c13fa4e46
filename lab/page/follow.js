// Follow one shop: act on it, then show its entry beside its row.
import { $, asAdmin, hasToken, report } from "./api.js";

let entry = {}; // as last inspected
let goneAt; // when its TTL runs out

async function inspect(id) {
  entry = await asAdmin("GET", `/admin/cache/shop/${id}`);
  goneAt = entry.ttlMs && Date.now() + entry.ttlMs;
  $("key").textContent = entry.key;
  $("entry").textContent = entry.value === "" ? '"" (the empty marker)' : (entry.value ?? "(no entry)");
  $("row").textContent = entry.row ? JSON.stringify(entry.row) : "(no row)";
  showLifetime();
}

function showLifetime() {
  const until = (time) => {
    const seconds = Math.max(0, Math.round((time - Date.now()) / 1000));
    return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  };
  let text = "";
  if (goneAt) text = `Expires in ${until(goneAt)}`;
  else if (entry.expireTime > Date.now()) text = `Hot: no TTL, and expires logically in ${until(entry.expireTime)}`;
  else if (entry.expireTime) text = "Hot and logically expired: the next read gets it, and starts a rebuild";
  $("lifetime").textContent = text;
}
setInterval(showLifetime, 500);

const answered = (tier) => [...$("tiers").children].forEach((item) => item.classList.toggle("answered", item.dataset.tier === tier));

async function read(id) {
  const response = await fetch(`/shop/${id}`, { cache: "no-store", headers: { "X-Dialect": "plain" } });
  const reply = await response.json();
  const status = response.headers.get("Cache-Status");
  if (!status) throw new Error(reply.errorMsg);
  answered(status.match(/detail=([a-z]+)/)[1]);
  return `${response.status} ${reply.data?.name ?? reply.errorMsg} · Cache-Status: ${status}`;
}

const change = (outcome, request) => async (id) => {
  await asAdmin(...request(id));
  answered(null);
  return outcome;
};

const actions = {
  read,
  rename: change("The row was updated and its entry deleted, in one transaction.",
    (id) => ["PUT", "/shop", `{"id":${id},"name":${JSON.stringify($("new-name").value)}}`]),
  "make-hot": change("The shop is hot.", (id) => ["POST", "/admin/cache/warm", `{"ids":[${id}],"ttlSeconds":10}`]),
  cool: change("The shop is not hot.", (id) => ["DELETE", `/admin/cache/warm/${id}`]),
  expire: change("The entry's lifetime has ended.", (id) => ["POST", `/admin/cache/shop/${id}/expire`]),
  delete: change("The entry was deleted.", (id) => ["DELETE", `/admin/cache/shop/${id}`]),
};

for (const [name, action] of Object.entries(actions)) {
  $(name).addEventListener("click", () =>
    report($("outcome"), $("follow").querySelectorAll("button"), async () => {
      const typed = $("shop-id").value.normalize("NFKC").trim();
      if (!/^\d+$/.test(typed)) throw new Error("The shop id must be a whole number.");
      const outcome = await action(BigInt(typed));
      if (!hasToken()) return `${outcome} · Paste the admin token to see the entry and the row.`;
      await inspect(BigInt(typed));
      return outcome;
    }),
  );
}
