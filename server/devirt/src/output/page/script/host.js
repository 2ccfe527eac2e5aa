// What differs between a browser and VS Code's panel: how a place is opened, and how the report is passed on.

import { data } from "./data.js";
import { button, byId, html } from "./elements.js";

/** @import {Place} from "./data.js" */
/** @import {Child} from "./elements.js" */

/** @type {{postMessage(message: object): void} | undefined} */
const editor = Reflect.get(window, "acquireVsCodeApi")?.();

/** @param {Place | undefined} place */
export function placeLink(place) {
  return place && opener(place, place.path.slice(0, place.path.lastIndexOf("/") + 1));
}

/** @param {Place | undefined} place Shown without its folder. */
export function shortPlaceLink(place) {
  return place && opener(place, "");
}

/** @type {(place: Place, folder: string) => Child} */
function opener(place, folder) {
  const { path, line } = place;
  const text = [html("span", { class: "folder" }, folder), `${path.split("/").at(-1)}:${line}`];
  const attributes = { class: "place", title: `${path}:${line}` };
  if (editor) return button({ ...attributes, role: "link" }, () => editor.postMessage({ open: { path, line } }), text);
  const href = webAddress(place);
  return href ? html("a", { ...attributes, href, target: "_blank" }, text) : html("span", attributes, text);
}

/** @param {Place} place */
function webAddress({ path, line }) {
  const repository = data.repositories.find(({ folder }) => path.startsWith(folder));
  const isOutside = /^([/<]|\w:\/|\.\.\/)/.test(path);
  if (!repository?.link || isOutside) return undefined;
  const inside = repository.prefix + path.slice(repository.folder.length);
  const encoded = inside.split("/").map(encodeURIComponent).join("/");
  return repository.link.replaceAll("{line}", String(line)).replace("{path}", encoded);
}

export function hostTools() {
  if (!editor) return button({}, copyLink, "Copy link");
  return [
    button({ "aria-label": "Back" }, () => history.back(), "←"),
    button({ "aria-label": "Forward" }, () => history.forward(), "→"),
    button({}, () => editor.postMessage({ save: true }), "Save…"),
  ];
}

async function copyLink() {
  const tool = /** @type {HTMLElement} */ (byId("tools").firstChild);
  try {
    await navigator.clipboard.writeText(location.href);
    tool.textContent = "Copied";
  } catch {
    // A page that is served without TLS has no clipboard.
    prompt("The link to this view", location.href);
  }
  setTimeout(() => (tool.textContent = "Copy link"), 1500);
}
