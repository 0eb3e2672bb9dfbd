// Sending a form: it asks first where `data-confirm` says so, acts once, and keeps the reader's place.
import { discardDraft, fieldsOf, forgetDraft, hasDrafts, isUnsaved, keyOf, LAST_SENT, restoreDrafts } from "./drafts.js";

const NO_ANSWER = "The server did not answer, so this may not have been done. What you typed is still here: try again when it is back.";
const UNSENT = "This tab holds text that you typed and did not send. Signing out discards it.";
const unsavedPanel = (but) => [...document.querySelectorAll("details form")].find((form) => form !== but && isUnsaved(form));
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};
let sending = false;
let leaving = false;

// By a selector, what handles the answers to the forms within it. It says whether it did.
export const receivers = new Map();

export function tell(place, ...words) {
  document.querySelector(".notice")?.remove();
  const notice = make("p", { className: "banner warn notice", role: "alert" }, ...words);
  if (place.matches("form:not(.fields)")) place.after(notice);
  else place.prepend(notice);
  notice.scrollIntoView({ block: "nearest" });
  return notice;
}

function close(panel) {
  panel.open = false;
  (panel.closest(".proposal") ?? panel.querySelector("summary")).focus();
}

function askToSaveOrDiscard(form) {
  const discard = make("button", { type: "button" }, "Discard what I typed");
  form.dispatchEvent(new Event("reveal", { bubbles: true }));
  form.closest("details").open = true;
  fieldsOf(form)[0].focus({ preventScroll: true });
  const notice = tell(form, "Nothing was done, because this form has unsaved text. Save it first, or discard it. ", discard);
  discard.addEventListener("click", () => {
    discardDraft(form);
    notice.remove();
    close(form.closest("details"));
  });
}

function confirmed(question, verb) {
  const buttons = [make("button", { autofocus: true }, "Cancel"), make("button", { value: "yes", className: "primary" }, verb)];
  const form = make("form", { method: "dialog", className: "actions" }, ...buttons);
  const dialog = make("dialog", { className: "card", role: "alertdialog", ariaLabel: question }, make("p", {}, question), form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => {
    dialog.remove();
    resolve(dialog.returnValue === "yes");
  }));
}

export function showFault(root) {
  const fault = root.querySelector(".refusal") ?? root.querySelector("[aria-invalid]") ?? root.querySelector("[role=alert]");
  if (fault && !fault.matches("[aria-invalid]")) fault.tabIndex = -1;
  fault?.focus({ preventScroll: true });
  (fault?.closest(".field") ?? fault)?.scrollIntoView({ block: "nearest" });
  return Boolean(fault);
}

// The form that then stands where this one stood gets the focus, at the same height.
function replacePage(page, form) {
  const holder = form.parentElement.closest("[id]")?.id;
  const formsThere = () => [...(document.getElementById(holder)?.querySelectorAll("form") ?? [])];
  const [number, top, scrolled] = [formsThere().indexOf(form), form.getBoundingClientRect().top, scrollY];
  for (const link of page.querySelectorAll("link[rel=stylesheet]")) {
    if (!document.querySelector(`link[href="${link.getAttribute("href")}"]`)) document.head.append(link);
  }
  document.title = page.title;
  document.body.replaceWith(page.body);
  restoreDrafts(document);
  scrollTo(0, scrolled);
  if (showFault(document)) return;
  const heir = formsThere()[number] ?? formsThere().at(-1);
  const inPlace = heir?.checkVisibility() && !form.closest("details");
  const target = document.querySelector("[autofocus]") ?? (inPlace ? heir : document.querySelector("main [role=status]") ?? document.getElementById(holder));
  if (!target) return;
  target.tabIndex = target.tabIndex;
  target.focus({ preventScroll: true });
  if (target === heir) scrollBy(0, heir.getBoundingClientRect().top - top);
  else if (target.id !== holder) target.scrollIntoView({ block: "nearest" });
}

export function goTo(address) {
  leaving = true;
  location.assign(address);
}

async function send(form, button) {
  const [selector, receive] = [...receivers].find(([selector]) => form.closest(selector)) ?? [];
  let answer, page;
  try {
    answer = await fetch(button?.getAttribute("formaction") ?? form.getAttribute("action") ?? "", {
      method: "POST",
      body: new URLSearchParams(new FormData(form, button)),
      headers: { Accept: "text/html", ...(selector && { "Rulewheel-Part": "true" }) },
    });
    page = new DOMParser().parseFromString(await answer.text(), "text/html");
  } catch {
    return tell(form, NO_ANSWER);
  }
  if (answer.status >= 500 || page.getElementById("dead-end")) return tell(form, page.querySelector("[role=alert]")?.textContent ?? NO_ANSWER);
  const resent = form.matches("[data-resend]");
  // The page's own form holds the text again if it was refused.
  if (answer.ok && resent) sessionStorage.removeItem(sessionStorage.getItem(LAST_SENT));
  else if (answer.ok) forgetDraft(form);
  if (!resent) sessionStorage.setItem(LAST_SENT, keyOf(form));
  document.querySelector(".notice")?.remove();
  if (receive?.(page, form.closest(selector))) return;
  // A form that was sent on by the sign-in may have been answered at its own address.
  const isAnswer = resent && answer.url === new URL(form.dataset.resend, location).href;
  if (answer.redirected && answer.ok && !isAnswer) {
    if (new URL(answer.url).pathname !== location.pathname) return goTo(answer.url);
    history.replaceState(null, "", answer.url);
  }
  replacePage(page, form);
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter: button } = event;
  if (form.getAttribute("method") !== "post") return;
  event.preventDefault();
  if (sending || leaving) return;
  const unsaved = unsavedPanel(form);
  if (unsaved) return askToSaveOrDiscard(unsaved);
  const signsOut = form.matches("[action='/sign-out']");
  const question = signsOut && hasDrafts() ? UNSENT : (button?.dataset.confirm ?? form.dataset.confirm);
  sending = true;
  try {
    if (question && !(await confirmed(question, button?.textContent ?? "Yes"))) return;
    if (signsOut) {
      sessionStorage.clear();
      return form.submit();
    }
    form.ariaBusy = "true";
    await send(form, button);
  } finally {
    sending = false;
    form.ariaBusy = null;
  }
});

// The answer takes the form's place, and would drop what was typed in the meantime.
document.addEventListener("beforeinput", (event) => {
  if (event.target.form?.ariaBusy) event.preventDefault();
});

// By its second click, a double click may be over the next thing's button.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("form button")) event.preventDefault();
});

addEventListener("pageshow", () => (leaving = false));

addEventListener("beforeunload", (event) => {
  if (!leaving && unsavedPanel()) event.preventDefault();
});

document.addEventListener("keydown", (event) => {
  const panel = event.target.closest("details[open]");
  if (event.key === "Escape" && panel) close(panel);
  else if (event.key === "Enter" && event.repeat && event.target.matches("button")) event.preventDefault();
  else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form?.requestSubmit();
});
