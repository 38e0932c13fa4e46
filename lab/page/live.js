// The live view of one shop: its entry in Redis beside its row in the database.
import { $, Failure, asAdmin, explain, statusLine, tokenWasRefused } from "./api.js";
import { inEachLanguage, say } from "./language.js";

export function shopID() {
  const typed = $("shop-id").value.normalize("NFKC").trim();
  if (!/^\d+$/.test(typed)) throw new Failure("badID");
  return BigInt(typed);
}

const showState = statusLine($("live"));
let seen = null; // what the last look found, or null if it failed
let looks = 0;

// setText leaves a node alone if nothing has changed, so that the reader can select its text.
function setText(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

function lifetime() {
  const after = (name, ms) => say(name, Math.floor(Math.ceil(ms / 1000) / 60), Math.ceil(ms / 1000) % 60);
  if (seen?.ttlMs) return after("expiresIn", seen.ttlMs);
  if (seen?.expireTime > Date.now()) return after("hotFor", seen.expireTime - Date.now());
  return seen?.expireTime ? say("hotExpired") : "";
}

function paint() {
  setText("key", seen?.key ?? "");
  setText("lifetime", lifetime());
  setText("entry", !seen ? say("unknown") : seen.value === "" ? say("emptyValue") : (seen.value ?? say("noEntry")));
  setText("row", !seen ? say("unknown") : seen.row ? JSON.stringify(seen.row) : say("noRow"));
}

// look never fails. If it cannot see the stores, it says why, and shows nothing from before.
export async function look() {
  const mine = ++looks;
  let found = null;
  let failure = null;
  try {
    found = await asAdmin("GET", `/admin/cache/shop/${shopID()}?quiet=true`); // quiet keeps it out of the server's log.
  } catch (error) {
    failure = error;
  }
  if (mine !== looks) return; // A later look has started, perhaps at another shop.
  seen = found;
  showState(() => (failure ? explain(failure) : say("live")), failure !== null && failure.text !== "noToken");
  paint();
}

async function keepLooking() {
  if (!document.hidden && !tokenWasRefused()) await look();
  setTimeout(keepLooking, 1000);
}

inEachLanguage(paint);
$("shop-id").addEventListener("input", () => {
  seen = null;
  paint();
  look();
});
$("token").addEventListener("input", look);
keepLooking();
