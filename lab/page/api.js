// Calls to the server, and what every part of the page shares.

export const $ = (id) => document.getElementById(id);

// element builds a node. Strings become text, never markup.
export function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

// The link that the server prints has the token after a #, which browsers do not send.
const linked = new URLSearchParams(location.hash.slice(1)).get("token");
history.replaceState(null, "", location.pathname);
$("token").value = sessionStorage.token = linked ?? sessionStorage.token ?? "";
$("token").addEventListener("input", () => (sessionStorage.token = $("token").value));

export const hasToken = () => $("token").value.trim() !== "";

// asAdmin returns the data of a reply, or throws its errorMsg.
export async function asAdmin(method, path, body) {
  if (!hasToken()) throw new Error("Paste the admin token above. It is ADMIN_TOKEN, or else printed in the server's log at start.");
  const headers = { authorization: $("token").value.trim(), "X-Dialect": "plain" };
  const reply = await (await fetch(path, { method, headers, body })).json();
  if (!reply.success) throw new Error(reply.errorMsg);
  return reply.data;
}

// report disables the buttons while work runs, and shows what it returns or throws.
export async function report(status, buttons, work) {
  buttons.forEach((button) => (button.disabled = true));
  status.classList.remove("failed");
  try {
    status.textContent = await work();
  } catch (error) {
    status.textContent = error.message;
    status.classList.add("failed");
  }
  buttons.forEach((button) => (button.disabled = false));
}
