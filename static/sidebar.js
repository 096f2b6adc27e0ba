// On a phone the menu would push the page itself off the screen.
if (matchMedia("(max-width: 52rem)").matches) {
  document.querySelector("[data-closed-on-phones]").open = false;
}
