const copy = document.getElementById("copy");
// Browsers offer the clipboard only over HTTPS and on localhost.
copy.hidden = !navigator.clipboard;
copy.addEventListener("click", async () => {
  await navigator.clipboard.writeText(document.getElementById("secret").textContent);
  copy.textContent = copy.dataset.copied;
});
