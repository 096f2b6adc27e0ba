const bar = document.querySelector("progress[data-job]");

async function poll(pause) {
  const job = await fetch(bar.dataset.job).then((reply) => reply.json()).catch(() => ({}));
  if (job.state === "done" || job.state === "failed") return location.reload();
  if (job.progress) bar.value = job.progress;
  setTimeout(poll, pause, Math.min(pause * 1.5, 2000));
}

poll(150);
