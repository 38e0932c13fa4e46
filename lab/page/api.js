// Calls to the server, and what every part of the page shares.
import { inEachLanguage, say } from "./language.js";
import { texts } from "./texts.js";

export const $ = (id) => document.getElementById(id);

// element builds a node. Strings become text, never markup.
export function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

// Failure names one of the page's texts, so that it can be shown in either language.
export class Failure extends Error {
  constructor(text, detail) {
    super(detail);
    this.text = text;
  }
}

export const explain = (error) => say(error.text ?? "failed", error.message);

export const failureOf = (reply) => new Failure(reply.code in texts ? reply.code : "failed", reply.errorMsg);

// send returns the body and the headers of any reply that one of our servers gave.
export async function send(method, path, headers = {}, body = undefined) {
  // A read is answered within 2 s, so a much longer silence means that the server is frozen.
  const signal = method === "GET" ? AbortSignal.timeout(10_000) : undefined;
  try {
    const response = await fetch(path, { method, body, signal, cache: "no-store", headers: { ...headers, "X-Dialect": "plain" } });
    const reply = await response.json();
    if (reply.code !== "no_replica") return { reply, headers: response.headers }; // That code comes from nginx.
  } catch {
    // Nothing answered, or a proxy did.
  }
  throw new Failure("stopped");
}

// A Chinese keyboard types full-width letters, and a copied token may bring spaces along.
const token = () => $("token").value.normalize("NFKC").replace(/\p{Cf}/gu, "").trim();

let refusedToken = null;

function markToken() {
  const refused = token() === refusedToken;
  $("token").ariaInvalid = String(refused);
  $("token-problem").textContent = refused ? say("refused") : "";
}

// asAdmin returns the data of a reply, or throws a Failure.
export async function asAdmin(method, path, body) {
  const sent = token();
  if (sent === "") throw new Failure("noToken");
  // An admin token is ASCII, and the browser would refuse to put most other characters in a header.
  const reply = /^[ -~]+$/.test(sent) ? (await send(method, path, { authorization: sent }, body)).reply : { code: "admin_required" };
  const refused = reply.code === "admin_required";
  if (sent === token()) refusedToken = refused ? sent : null;
  markToken();
  if (refused) throw new Failure("refused");
  if (!reply.success) throw failureOf(reply);
  return reply.data;
}

export const tokenWasRefused = () => token() === refusedToken;

// The link that the server prints has the token after a #, which browsers do not send. In an open tab, only that part changes.
function takeTokenFromLink() {
  const linked = new URLSearchParams(location.hash.slice(1)).get("token");
  if (linked === null) return;
  history.replaceState(null, "", location.pathname);
  $("token").value = linked;
  refusedToken = null;
  $("token").dispatchEvent(new Event("input"));
}

$("token").value = sessionStorage.token ?? "";
$("token").addEventListener("input", () => {
  sessionStorage.token = $("token").value;
  markToken();
});
addEventListener("hashchange", takeTokenFromLink);
takeTokenFromLink();
inEachLanguage(markToken);

// statusLine returns a function that shows a message in node. A message is a function, so that it follows the language.
export function statusLine(node, message = () => "") {
  const paint = () => {
    if (node.textContent !== message()) node.textContent = message(); // A screen reader would read the same words again.
  };
  inEachLanguage(paint);
  return (next, failed = false) => {
    message = next;
    node.classList.toggle("failed", failed);
    paint();
  };
}

// report marks the buttons busy while work runs, and shows the message that it returns or the failure that it throws.
// They are not disabled, because a disabled button loses the keyboard's focus.
export async function report(show, buttons, work) {
  if (buttons[0].ariaDisabled === "true") return;
  buttons.forEach((button) => (button.ariaDisabled = "true"));
  try {
    show(await work());
  } catch (error) {
    show(() => explain(error), true);
  }
  buttons.forEach((button) => (button.ariaDisabled = "false"));
}
