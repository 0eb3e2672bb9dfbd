// Keys for the inbox.
const cards = { get all() { return [...document.querySelectorAll(".proposal")]; } };
const SCROLL_KEYS = ["PageDown", "PageUp", "Home", "End", " "];
const SCROLL_MILLISECONDS = 500;
let scrolledAt = -Infinity;

// Half of it shows, or it fills half of the window.
function isInView(element) {
  const { top, bottom, height } = element.getBoundingClientRect();
  return Math.min(bottom, innerHeight) - Math.max(top, 0) >= Math.min(height, innerHeight) / 2;
}

document.addEventListener("keydown", (event) => {
  if (event.target.matches("input, textarea, select")) return;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  // Only a card that has the focus, and that the reader can see, is acted on. After a key that
  // scrolls, the page takes a moment to get where it is going.
  const card = event.target.closest(".proposal");
  const inView = card && isInView(card) && event.timeStamp - scrolledAt > SCROLL_MILLISECONDS;
  const step = { j: 1, k: -1 }[event.key];
  if (card && event.target.matches("button") && ["Enter", " "].includes(event.key)) {
    if (!isInView(event.target) && !inView) event.preventDefault();
  } else if (SCROLL_KEYS.includes(event.key)) {
    scrolledAt = event.timeStamp;
  } else if (step) {
    const next = card && isInView(card) ? cards.all[cards.all.indexOf(card) + step] : (cards.all.find(isInView) ?? cards.all[0]);
    next?.focus({ preventScroll: true });
    next?.scrollIntoView();
    if (next) scrolledAt = -Infinity;
  } else if (inView && !event.repeat && /^[aedf]$/.test(event.key)) {
    const control = card.querySelector(`[data-key="${event.key}"]`);
    event.preventDefault();
    control?.click();
    control?.closest("details[open]")?.querySelector("textarea, input:not([type=hidden])").focus();
  }
});
