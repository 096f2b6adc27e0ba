// The capture form works without this script, which adds drafts, retries, copying and pasting.
import * as drafts from "./drafts.js";

const TYPED = ["answer", "links", "model_label", "plan", "observed_at", "asker"];
const PATIENCE = 60_000;
const SLOWEST_BYTES_PER_MS = 5;
const SHORTEST_WAIT = 2000;
const LONGEST_WAIT = 30_000;
const PAUSE_IN_TYPING = 5000;

const form = document.querySelector("form[data-draft]");
const words = form.dataset;
const fields = form.elements;
const part = (name) => form.querySelector(`[data-${name}]`);
const draft = fields.rank ? `${words.draft}${fields.rank.value}/${fields.prompt.value}/` : words.draft;
const typed = TYPED.filter((name) => fields[name]);
const send = form.querySelector(".actions button");
const hasKeyboard = matchMedia("(hover: hover)").matches;
let pictures = [];
// From Send until the site has replied, through edits and reloads.
let unsent = false;
let retry = null;
let whyUnsent = words.offline;
let pastedLinks = "";
let reading = restore();

function say(text) {
  if (part("status").textContent !== text) part("status").textContent = text;
}

function report(saving) {
  return saving.then(() => unsent || say(words.kept), () => say(words.notKept));
}

async function restore() {
  try {
    const kept = await drafts.readText(draft);
    if (kept && !fields.answer.value) {
      for (const name of typed) fields[name].value = kept[name] ?? "";
      fields.access_failure.checked = kept.failed;
      say(words.kept);
    }
    unsent = Boolean(kept?.unsent);
    if (unsent) retryAfter(SHORTEST_WAIT);
    pictures = (await drafts.readPictures(draft)) ?? [];
    showPictures();
  } catch {
    say(words.notKept);
  }
}

function keepText() {
  const values = Object.fromEntries(typed.map((name) => [name, fields[name].value]));
  return drafts.keepText(draft, { ...values, failed: fields.access_failure.checked, unsent });
}

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function showPictures() {
  part("pictures").replaceChildren(...pictures.map((picture) => {
    const row = element("li");
    const remove = element("button", { type: "button", className: "link", textContent: words.remove });
    remove.ariaLabel = `${words.remove}: ${picture.name}`;
    remove.onclick = () => {
      setPictures(pictures.filter((other) => other !== picture));
      fields.screenshots.focus();
    };
    const src = URL.createObjectURL(new Blob([picture.bytes]));
    row.append(element("img", { src, alt: "" }), element("span", { textContent: picture.name }), remove);
    return row;
  }));
}

async function setPictures(chosen) {
  postponeRetry();
  pictures = chosen;
  await report(drafts.keepPictures(draft, pictures));
  showPictures();
}

// The bytes are copied, since a phone may withdraw the file once its chooser has closed.
async function addPictures(files) {
  const fits = (file) => file.size <= Number(fields.screenshots.dataset.mostBytes);
  const read = async (file) => ({ name: file.name, bytes: await file.arrayBuffer() });
  const added = await Promise.all(files.filter(fits).map(read));
  await setPictures([...pictures, ...added]);
  showProblems({ screenshots: files.filter((f) => !fits(f)).map((f) => `${f.name}: ${words.tooLarge}`) });
}

function queuePictures(files) {
  reading = reading.then(() => addPictures(files)).catch((error) => showProblems({ screenshots: [error.message] }));
}

function showProblems(errors) {
  const rows = Object.entries(errors).flatMap(([name, messages]) => messages.map((message) => {
    const field = form.querySelector(`[name="${name}"]:not([type=hidden])`);
    field?.closest("details")?.setAttribute("open", "");
    const row = element("li");
    row.append(field ? element("a", { href: `#${field.id}`, textContent: message }) : message);
    return row;
  }));
  part("problems").querySelector("ul").replaceChildren(...rows);
  part("problems").hidden = !rows.length;
  part("problems").focus();
}

function stopRetrying() {
  clearTimeout(retry);
  retry = null;
}

function retryAfter(wait) {
  stopRetrying();
  say(whyUnsent);
  retry = setTimeout(() => deliver(Math.min(2 * wait, LONGEST_WAIT)), wait);
}

// The answer still goes, but not in the middle of a word.
function postponeRetry() {
  if (retry) retryAfter(PAUSE_IN_TYPING);
}

async function post() {
  const body = new FormData(form);
  // Only this device knows its zone. With no time, the site goes by its own clock.
  body.set("observed_at", new Date(fields.observed_at.value).toJSON() ?? fields.observed_at.value);
  body.delete("screenshots");
  for (const { name, bytes } of pictures) body.append("screenshots", new Blob([bytes]), name);
  const size = pictures.reduce((sum, { bytes }) => sum + bytes.byteLength, 0);
  const stalled = new AbortController();
  setTimeout(() => stalled.abort(), PATIENCE + size / SLOWEST_BYTES_PER_MS);
  const headers = { Accept: "application/json" };
  const response = await fetch(location.href, { method: "POST", body, headers, redirect: "manual", signal: stalled.signal });
  if (response.type === "opaqueredirect" || response.status === 403) return { errors: { form: [words.signedOut] } };
  if (response.status === 507) return { obstacle: words.noRoom };
  if (response.status === 413) return { errors: { screenshots: [words.tooLarge] } };
  // Any other reply that is not the site's own, such as a Wi-Fi portal's, is worth another try.
  const refused = [400, 404].includes(response.status);
  return response.json().catch(() => (refused ? { errors: { form: [words.refused] } } : {}));
}

// Sending again is safe: the site knows an answer that it has already stored.
async function deliver(wait = SHORTEST_WAIT) {
  stopRetrying();
  send.disabled = true;
  say(words.sending);
  await reading;
  unsent = true;
  await keepText().catch(console.warn);
  const reply = await post().catch(() => ({}));
  if (reply.next) {
    await drafts.forget(draft).catch(console.warn);
    location.assign(reply.next);
    return;
  }
  send.disabled = false;
  showProblems(reply.errors ?? {});
  whyUnsent = reply.obstacle ?? words.offline;
  if (!reply.errors) return retryAfter(wait);
  unsent = false;
  say("");
  await keepText().catch(console.warn);
}

async function copy() {
  const wording = form.querySelector(".wording");
  try {
    await navigator.clipboard.writeText(wording.textContent);
  } catch {
    // A site without HTTPS, and the browser inside some chat apps, has no clipboard to write to.
    getSelection().selectAllChildren(wording);
    if (!document.execCommand("copy")) return;
  }
  part("copy").textContent = words.copied;
  // Back from the product, the answer can be pasted at once. A phone would open its keyboard.
  if (hasKeyboard) fields.answer.focus({ preventScroll: true });
}

function fill(field, text) {
  field.value = text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

async function pasteAnswer() {
  // Where the browser says no, the field's own menu still pastes.
  const text = await navigator.clipboard.readText().catch(() => fields.answer.focus());
  if (text === undefined) return;
  const isAnswer = text.trim() && text !== form.querySelector(".wording").textContent;
  showProblems(isAnswer ? {} : { answer: [words.notCopied] });
  if (!isAnswer || text === fields.answer.value) return;
  fill(fields.answer, text);
  keepCitedLinks("");
}

// An answer's plain text leaves out the addresses that it cites. Links that were typed stay.
function keepCitedLinks(html) {
  const cited = [...html.matchAll(/<a\s[^>]*?\bhref="(https?:\/\/[^"\s/][^"\s]*)"/gi)].map(([, link]) => link.replaceAll("&amp;", "&"));
  if (fields.links.value && fields.links.value !== pastedLinks) return;
  pastedLinks = [...new Set(cited)].join("\n");
  fill(fields.links, pastedLinks);
}

function onPaste({ clipboardData }) {
  const text = clipboardData.getData("text");
  if (!text) {
    if (clipboardData.files.length) queuePictures([...clipboardData.files]);
    return;
  }
  // Text that is pasted outside any field is the answer. The browser puts it where the focus is.
  const { answer } = fields;
  if (!document.activeElement.matches("textarea, input[type=text]")) {
    answer.focus();
    answer.select();
  }
  const replaces = answer.selectionEnd - answer.selectionStart === answer.value.length;
  if (document.activeElement === answer && (replaces || !fields.links.value)) {
    keepCitedLinks(clipboardData.getData("text/html"));
  }
}

part("zone").textContent = Intl.DateTimeFormat().resolvedOptions().timeZone;
form.classList.add("scripted");
part("copy").hidden = false;
part("shortcut").hidden = !hasKeyboard;
part("paste").hidden = hasKeyboard || !navigator.clipboard?.readText;
if (hasKeyboard) part("first")?.focus({ preventScroll: true });
part("copy").addEventListener("click", copy);
part("paste").addEventListener("click", pasteAnswer);
fields.screenshots.addEventListener("change", () => {
  queuePictures([...fields.screenshots.files]);
  fields.screenshots.value = "";
});
addEventListener("paste", onPaste);
form.addEventListener("input", () => {
  postponeRetry();
  report(keepText());
});
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    send.click();
  }
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  deliver();
});
addEventListener("online", () => retry && deliver());
