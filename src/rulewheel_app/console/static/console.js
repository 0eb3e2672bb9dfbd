// Keys for the inbox, and care for unsaved text. Every page works without them.
const cards = [...document.querySelectorAll(".proposal")];
const panelForms = [...document.querySelectorAll("details form")];
const SCROLL_KEYS = ["PageDown", "PageUp", "Home", "End", " "];
const SCROLL_MILLISECONDS = 500;
let scrolledAt = -Infinity;
let sending = false;

const fieldsOf = (form) => [...form.querySelectorAll("textarea, select, input:not([type=hidden])")];

// A form that was refused comes back with what was typed, so its default is not what is saved.
const savedValue = (field) => field.form.elements[`was_${field.name}`]?.value ?? "";

const isUnsaved = (form) => fieldsOf(form).some((field) => field.value.trim() !== savedValue(field).trim());

function askToSaveOrDiscard(form) {
  document.querySelector(".unsaved")?.remove();
  const notice = document.createElement("p");
  const discard = document.createElement("button");
  notice.className = "banner warn unsaved";
  notice.setAttribute("role", "alert");
  discard.type = "button";
  discard.textContent = "Discard what I typed";
  discard.addEventListener("click", () => {
    for (const field of fieldsOf(form)) field.value = savedValue(field);
    notice.remove();
    close(form.closest("details"));
  });
  notice.append("Nothing was done, because this form has unsaved text. Save it first, or discard it. ", discard);
  form.prepend(notice);
  form.closest("details").open = true;
  fieldsOf(form)[0].focus({ preventScroll: true });
  notice.scrollIntoView({ block: "center" });
}

function close(panel) {
  panel.open = false;
  (panel.closest(".proposal") ?? panel.querySelector("summary")).focus();
}

// Half of it shows, or it fills half of the window.
function isInView(element) {
  const { top, bottom, height } = element.getBoundingClientRect();
  return Math.min(bottom, innerHeight) - Math.max(top, 0) >= Math.min(height, innerHeight) / 2;
}

document.addEventListener("submit", (event) => {
  const unsaved = panelForms.find((form) => form !== event.target && isUnsaved(form));
  sending = !unsaved;
  if (unsaved) {
    event.preventDefault();
    askToSaveOrDiscard(unsaved);
  }
});

addEventListener("pageshow", () => (sending = false));

addEventListener("beforeunload", (event) => {
  if (!sending && panelForms.some(isUnsaved)) event.preventDefault();
});
document.addEventListener("keydown", (event) => {
  const panel = event.target.closest("details[open]");
  if (event.key === "Escape" && panel) {
    close(panel);
    return;
  }
  if (event.target.matches("input, textarea, select")) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form?.requestSubmit();
    return;
  }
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
    const next = card && isInView(card) ? cards[cards.indexOf(card) + step] : (cards.find(isInView) ?? cards[0]);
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
