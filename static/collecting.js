const progress = document.getElementById("progress");

async function refresh() {
  const page = await fetch(location.href).then((reply) => reply.text()).catch(() => "");
  const fresh = new DOMParser().parseFromString(page, "text/html").getElementById("progress");
  // The buttons and notices around it depend on the run's state.
  if (fresh && fresh.dataset.standing !== progress.dataset.standing) return location.reload();
  // Replacing a table would take the focus, and the place, from whoever scrolls it.
  const table = progress.querySelector(".scroll");
  const inUse = table === document.activeElement || table.scrollLeft;
  if (fresh && inUse) fresh.querySelector(".scroll").remove();
  if (fresh) {
    for (const part of [...progress.children]) if (!inUse || part !== table) part.remove();
    progress.prepend(...fresh.children);
  }
  setTimeout(refresh, 2000);
}

if ("live" in progress.dataset) setTimeout(refresh, 1000);
