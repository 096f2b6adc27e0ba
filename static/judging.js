// The rating form: shortcuts, and a draft that survives a reload. It works without this too.
const form = document.getElementById("rating");
const faults = document.getElementById("faults");
const shortcuts = document.getElementById("shortcuts");
const plainPass = document.getElementById("plain-pass");
const fields = [...form.elements].filter((field) => field.name && field.type !== "hidden");
const isChoice = (field) => field.type === "radio" || field.type === "checkbox";

// Drafts stay in this tab only, and go once they are sent: they may quote an answer.
const drafts = JSON.parse(sessionStorage.getItem("ratings")) ?? {};

function keepDraft(sent = false) {
  const values = fields.map((field) => (isChoice(field) ? field.checked : field.value));
  drafts[location.pathname] = { values, sent };
  sessionStorage.setItem("ratings", JSON.stringify(drafts));
}

function restoreDraft() {
  const draft = drafts[location.pathname];
  for (const page in drafts) if (drafts[page].sent && drafts[page] !== draft) delete drafts[page];
  sessionStorage.setItem("ratings", JSON.stringify(drafts));
  if (!draft) return;
  fields.forEach((field, at) => (field[isChoice(field) ? "checked" : "value"] = draft.values[at]));
}

function followChoices() {
  const { outcome, drift } = form.elements;
  faults.disabled = ["", "PASS"].includes(outcome.value);
  // It must not save over what the judge has chosen instead.
  if (plainPass) plainPass.disabled = !faults.disabled || !["", "MATCHED_LANGUAGE"].includes(drift.value);
}

function showShortcuts() {
  form.classList.toggle("with-shortcuts", shortcuts.checked);
  for (const hint of document.querySelectorAll("[data-shortcuts]")) hint.hidden = !shortcuts.checked;
  localStorage.setItem("shortcuts", shortcuts.checked);
}

function quoteSelection() {
  const selection = getSelection();
  if (faults.disabled || !document.getElementById("answer").contains(selection.anchorNode)) return;
  form.elements.claim.value = selection.toString().trim();
  keepDraft();
}

function nextFact() {
  if (faults.disabled) return;
  const facts = form.elements.fact;
  facts.selectedIndex = (facts.selectedIndex + 1) % facts.length;
  keepDraft();
}

function choosePlainPass() {
  for (const key of "1Q") optionOf(key).click();
}

const optionOf = (key) => fields.find((field) => field.dataset.key === key);
const commands = {
  C: quoteSelection,
  V: nextFact,
  "/": () => document.getElementById("search")?.focus(),
  P: choosePlainPass,
  N: () => (form.elements.reason ?? form.elements.note).focus(),
};

// On an Arabic or Russian layout the keys give other letters, so their place counts instead.
function keyOf(event) {
  return /^[a-z0-9/]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace(/^(Key|Digit)/, "");
}

// Up and Down would change the choice that has the focus, unseen by someone who is reading on.
// Left and Right still do.
function scrollInstead(event) {
  const lines = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!shortcuts.checked || !lines || event.target.type !== "radio") return;
  event.preventDefault();
  scrollBy(0, lines * 40);
}

function onKey(event) {
  if (!shortcuts.checked || event.repeat || event.isComposing || event.altKey) return;
  const modified = event.ctrlKey || event.metaKey;
  const typing = event.target.matches("textarea, select, [type=search]");
  if (event.key === "Enter") {
    if (!modified && (typing || event.target.matches("a, button, summary"))) return;
    event.preventDefault();
    form.requestSubmit();
  } else if (!modified && !typing) {
    const key = keyOf(event);
    const option = optionOf(key);
    if (!option && !commands[key]) return;
    event.preventDefault();
    if (!option) return commands[key]();
    option.click();
    // Moving the focus would drop words that are selected for quoting.
    if (getSelection().isCollapsed) option.focus({ preventScroll: true });
  }
}

if (!("returned" in form.dataset)) restoreDraft();
followChoices();
form.addEventListener("input", () => {
  followChoices();
  keepDraft();
});
form.addEventListener("submit", () => keepDraft(true));

if (plainPass) {
  plainPass.parentElement.hidden = false;
  plainPass.addEventListener("click", (event) => {
    // The second half of a double click could land on the next answer.
    if (event.detail > 1) return;
    choosePlainPass();
    form.requestSubmit();
  });
}

shortcuts.checked = localStorage.getItem("shortcuts") !== "false";
shortcuts.closest(".switch").hidden = false;
shortcuts.addEventListener("change", showShortcuts);
showShortcuts();
document.addEventListener("keydown", onKey);
form.addEventListener("keydown", scrollInstead);

const guide = document.getElementById("guide");
if (guide) {
  guide.open = localStorage.getItem("guide") !== "false";
  guide.addEventListener("toggle", () => localStorage.setItem("guide", guide.open));
}
