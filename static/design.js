// A control with data-ticks ticks the boxes of that name: all of them, or the first data-first.
for (const control of document.querySelectorAll("[data-ticks]")) {
  control.addEventListener("click", () => {
    const boxes = [...control.form.querySelectorAll(`input[name="${control.dataset.ticks}"]`)];
    for (const box of boxes.slice(0, control.dataset.first)) box.checked = control.checked ?? true;
  });
}
