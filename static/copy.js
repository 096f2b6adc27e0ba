for (const button of document.querySelectorAll("[data-copies]")) {
  // Browsers offer the clipboard only over HTTPS and on localhost.
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.getElementById(button.dataset.copies).textContent);
    button.textContent = button.dataset.copied;
  });
}
