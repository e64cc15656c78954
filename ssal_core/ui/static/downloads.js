// Fetches the file of a download link, and shows on the link its progress or why it failed.
addEventListener("click", async (event) => {
  const link = event.target.closest?.('a[href*="/download/"]');
  if (link?.origin !== location.origin) return;
  event.preventDefault();
  if (link.ariaBusy) return;
  link.ariaBusy = "true";
  delete link.dataset.state;

  const address = link.href;
  const polling = setInterval(async () => {
    const state = await fetch(new URL(".", address)).then((reply) => reply.text(), () => "");
    if (link.ariaBusy) link.dataset.state = state;
  }, 300);
  try {
    const reply = await fetch(address);
    if (!reply.ok) throw new Error(await reply.text());
    const saver = document.createElement("a");
    saver.download = decodeURIComponent(new URL(address).pathname.split("/").pop());
    saver.href = URL.createObjectURL(await reply.blob());
    saver.click();
    setTimeout(() => URL.revokeObjectURL(saver.href), 60_000);
    delete link.dataset.state;
  } catch (error) {
    link.dataset.state = `Not downloaded. ${error.message}`;
  } finally {
    clearInterval(polling);
    link.ariaBusy = null;
  }
});
