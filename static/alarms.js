// A reviewer's forms. They work without this too.
const form = document.querySelector("form.stack");
if (form) {
  const points = [...form.querySelectorAll("input[name=checked]")];
  form.querySelector("#tick-all")?.addEventListener("click", () => {
    for (const point of points) point.checked = true;
    form.elements.evidence.focus();
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.repeat) return;
    event.preventDefault();
    form.requestSubmit();
  });
}
