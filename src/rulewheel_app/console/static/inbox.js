// The inbox: keys, rows that open into their previews, and decisions that change only their entry.
import { restoreDrafts } from "./drafts.js";
import { goTo, receivers, showFault, tell } from "./forms.js";

const SCROLL_KEYS = ["PageDown", "PageUp", "Home", "End", " "];
const SCROLL_MILLISECONDS = 500;
// A key that was struck twice must not decide the next proposal too.
const GLANCE_MILLISECONDS = 300;
const fetched = new Map();
let deafUntil = -Infinity;
let current = null;

const pending = () => [...document.querySelectorAll(".entry:not(.decided)")];
const cardOf = (entry) => entry?.querySelector(".proposal");
const rowOf = (entry) => entry.querySelector(".row");
const beside = (entry, step) => {
  const all = [...document.querySelectorAll(".entry")].filter((one) => one === entry || !one.matches(".decided"));
  return all[all.indexOf(entry) + step];
};

// Half of it shows, or it fills half of the window.
function isInView(element) {
  const { top, bottom, height } = element.getBoundingClientRect();
  return height > 0 && Math.min(bottom, innerHeight) - Math.max(top, 0) >= Math.min(height, innerHeight) / 2;
}

function partOf(entry) {
  const load = async () => {
    const answer = await fetch(rowOf(entry).href, { headers: { Accept: "text/html", "Rulewheel-Part": "true" } });
    return new DOMParser().parseFromString(await answer.text(), "text/html");
  };
  if (!fetched.has(entry)) fetched.set(entry, load().catch(() => null));
  return fetched.get(entry);
}

function fill(entry, page) {
  const part = page?.querySelector(".part");
  if (!part) return false;
  entry.querySelector(".part")?.remove();
  entry.append(part);
  entry.classList.toggle("decided", part.matches("[data-decided]"));
  restoreDrafts(part);
  recount();
  return true;
}

function recount() {
  const list = document.querySelector("[data-total]");
  if (!list) return;
  const decided = document.querySelectorAll(".entry.decided").length;
  if (decided) document.getElementById("count").textContent = `${decided} decided, ${list.dataset.total - decided} left`;
}

function unfold(entry) {
  for (const one of document.querySelectorAll(".entry.open")) one.classList.remove("open");
  entry.classList.add("open");
  current = entry;
}

async function visit(entry, unasked = false) {
  current = entry;
  if (!cardOf(entry)) {
    rowOf(entry).focus();
    entry.ariaBusy = "true";
    const page = await partOf(entry);
    entry.ariaBusy = null;
    if (current !== entry) return;
    fetched.delete(entry);
    if (page?.querySelector("[action='/sign-in']")) return goTo(location.href);
    if (!fill(entry, page)) return tell(entry, page?.querySelector("[role=alert]")?.textContent ?? "The server did not answer. Try again when it is back.");
    unasked = true;
  }
  unfold(entry);
  (cardOf(entry) ?? entry.querySelector(".part")).focus({ preventScroll: true });
  entry.scrollIntoView();
  deafUntil = unasked ? performance.now() + GLANCE_MILLISECONDS : -Infinity;
  const next = beside(entry, 1);
  if (next && !cardOf(next)) partOf(next);
}

receivers.set(".entry", (page, entry) => {
  const hadFocus = entry.contains(document.activeElement) || document.activeElement === document.body;
  if (!fill(entry, page)) return false;
  if (entry.querySelector("[role=alert]")) {
    unfold(entry);
    return showFault(entry);
  }
  const next = entry.matches(".decided") ? (beside(entry, 1) ?? beside(entry, -1)) : entry;
  if (next && hadFocus) visit(next, true);
  else if (!next && !document.querySelector(".entry [role=alert]")) goTo(entry.querySelector(".part").dataset.decided);
  return true;
});

document.addEventListener("reveal", ({ target }) => target.closest(".entry") && unfold(target.closest(".entry")));

document.addEventListener("click", (event) => {
  const { target } = event;
  if (target.closest(".row") && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    visit(target.closest(".entry"));
  } else if (target.matches("[data-key=m]")) {
    target.ariaExpanded = !target.closest(".proposal").classList.toggle("brief");
  } else if (target.matches("[data-total] ~ .pages [rel=next]")) {
    // Those that were decided have left the list, and the next page starts that much earlier.
    const address = new URL(target.href);
    address.searchParams.set("start", Number(document.querySelector("[data-total]").dataset.start) + pending().length);
    target.href = address;
  }
});

document.addEventListener("keydown", (event) => {
  if (event.target.closest("input, textarea, select, dialog") || event.ctrlKey || event.metaKey || event.altKey) return;
  // Only a card that has the focus, and that the reader can see, is acted on. After a key that
  // scrolls, the page takes a moment to get where it is going.
  const [card, entry] = [event.target.closest(".proposal"), event.target.closest(".entry")];
  const inView = card && isInView(card) && event.timeStamp > deafUntil;
  const step = { j: 1, s: 1, k: -1 }[event.key];
  if (card && event.target.matches("button") && ["Enter", " "].includes(event.key)) {
    if (!isInView(event.target) && !inView) event.preventDefault();
  } else if (SCROLL_KEYS.includes(event.key)) {
    deafUntil = event.timeStamp + SCROLL_MILLISECONDS;
  } else if (step && card && !entry) {
    card.focus();
  } else if (step) {
    const next = entry && isInView(entry) ? beside(entry, step) : (pending().find(isInView) ?? pending()[0]);
    if (next) visit(next);
    else if (!entry) document.querySelector(".proposal")?.focus();
  } else if (inView && !event.repeat && /^[aedfmpP]$/.test(event.key)) {
    const control = card.querySelector(`[data-key="${event.key}"]`);
    event.preventDefault();
    if (control?.matches("summary") && control.parentElement.open) control.parentElement.open = false;
    control?.click();
    control?.closest("details[open]")?.querySelector("textarea, input:not([type=hidden])").focus();
  }
});
