// The page's language is the reader's last choice, or else the browser's.
import { texts } from "./texts.js";

let chinese = (localStorage.language ?? navigator.language).toLowerCase().startsWith("zh");
const painters = [];

// say returns a text in the current language, with {0}, {1} and so on filled in.
export const say = (name, ...values) => texts[name][chinese ? 1 : 0].replace(/\{(\d)\}/g, (_, i) => values[i]);

// translated picks the current language from something that the server sent in both.
export const translated = (item) => (chinese ? item.zh : item);

// inEachLanguage calls paint now, and again whenever the language changes.
export function inEachLanguage(paint) {
  painters.push(paint);
  paint();
}

inEachLanguage(() => {
  document.documentElement.lang = chinese ? "zh-CN" : "en";
  document.title = `${say("title")} · shopreview`;
  for (const node of document.querySelectorAll("[data-text]")) node.textContent = say(node.dataset.text);
  document.getElementById("token").placeholder = say("tokenHint");
  document.getElementById("tiers").ariaLabel = say("tiers");
  document.getElementById("language").lang = chinese ? "en" : "zh-CN";
});

document.getElementById("language").addEventListener("click", () => {
  chinese = !chinese;
  localStorage.language = chinese ? "zh" : "en";
  painters.forEach((paint) => paint());
});
