// What is marked `data-live` is asked for again every few seconds, while someone is looking.
const MILLISECONDS = 2000;

async function refresh() {
  const shown = document.querySelector("[data-live]");
  if (!shown) return;
  const started = performance.now();
  if (!document.hidden) {
    const answer = await fetch(location.href, { headers: { Accept: "text/html" } }).then((one) => one.text(), () => "");
    const fresh = new DOMParser().parseFromString(answer, "text/html").querySelector("[data-live]");
    document.getElementById("out-of-date").hidden = Boolean(fresh);
    const isInUse = getSelection().toString() && shown.contains(getSelection().anchorNode);
    if (fresh && !isInUse && fresh.innerHTML !== shown.innerHTML) {
      const focused = [...shown.querySelectorAll("a")].indexOf(document.activeElement);
      shown.replaceWith(fresh);
      fresh.querySelectorAll("a")[focused]?.focus({ preventScroll: true });
    }
  }
  // A page that is slow to make must not keep the server busy.
  setTimeout(refresh, Math.max(MILLISECONDS, 10 * (performance.now() - started)));
}

setTimeout(refresh, MILLISECONDS);
