// The rating form: shortcuts, and a draft that survives a reload. It works without this too.
const form = document.getElementById("rating");
const faults = document.getElementById("faults");
const shortcuts = document.getElementById("shortcuts");
const plainPass = document.getElementById("plain-pass");
const fields = [...form.elements].filter((field) => field.name && field.type !== "hidden");
// The digits serve each criterion in turn, and then the outcome.
const rows = [...form.querySelectorAll(".criterion fieldset"), form.querySelector("#id_outcome").closest("fieldset")];
const criteria = rows.slice(0, -1);
const chosenIn = (row) => row.querySelector(":checked");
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

let currentRow;

function goToRow(at) {
  currentRow = rows.at(Math.min(at, criteria.length));
  if (criteria.length) for (const row of rows) row.classList.toggle("current", row === currentRow);
}

// The same rule as the server's, which has the last word.
function implied() {
  const deciding = criteria.filter((row) => row.querySelector("input").dataset.failsAs).map(chosenIn);
  const failed = deciding.find((level) => level && "fails" in level.dataset);
  if (failed) return { outcome: "ISSUE", error: failed.dataset.failsAs };
  const said = deciding.map((level) => level?.value);
  if (said.includes(undefined) || said.every((level) => level === "NOT_APPLICABLE")) return { outcome: "", error: "" };
  return { outcome: said.includes("UNKNOWN") ? "UNKNOWN" : "PASS", error: "" };
}

let followed;

// What the judge chose for themselves stays.
function followCriteria() {
  const now = implied();
  for (const name in now) {
    const options = form.elements[name];
    if (!["", followed[name]].includes(options.value)) continue;
    for (const option of options) option.checked = option.value === now[name];
  }
  followed = now;
}

function onChoice({ target }) {
  const at = rows.findIndex((row) => row.contains(target));
  if (at < 0) return;
  goToRow(at + 1);
  if (at < criteria.length) return followCriteria();
  const rest = { NO_ANSWER: "NOT_APPLICABLE", UNKNOWN: "UNKNOWN" }[target.value];
  for (const row of rest ? criteria : []) if (!chosenIn(row)) row.querySelector(`[value=${rest}]`).checked = true;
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
  for (const value of ["PASS", "MATCHED_LANGUAGE"]) form.querySelector(`:is([name=outcome], [name=drift])[value=${value}]`).click();
}

const optionOf = (key) => fields.find((field) => field.dataset.key === key && (isNaN(key) || currentRow.contains(field)));
const commands = {
  C: quoteSelection,
  V: nextFact,
  "/": () => document.getElementById("search")?.focus(),
  M: () => document.getElementById("raw")?.click(),
  Z: () => goToRow(rows.indexOf(currentRow) - 1),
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
followed = implied();
goToRow(criteria.findIndex((row) => !chosenIn(row)));
// Choosing again what is chosen already changes nothing, and must still go on to the next row.
form.addEventListener("click", (event) => event.target.type === "radio" && onChoice(event));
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

for (const aid of document.querySelectorAll(".aids > details")) {
  aid.open = localStorage.getItem(aid.id) !== "false";
  aid.addEventListener("toggle", () => localStorage.setItem(aid.id, aid.open));
}
