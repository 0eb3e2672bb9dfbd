// What was typed and not yet saved. This tab keeps it, through links, Back and a reload.
const TYPED = "textarea, select, input:not([type=hidden], [type=password])";
const isTicked = (field) => ["checkbox", "radio"].includes(field.type);
const formsIn = (root) => [...root.querySelectorAll("form[method=post]:not([data-resend])")];
export const fieldsOf = (form) => [...form.querySelectorAll(TYPED)].filter((field) => !field.readOnly);

// A form that was refused comes back with what was typed, so its default is not what is saved.
function savedValue(field) {
  const was = field.form.elements[`was_${field.name}`]?.value;
  if (was !== undefined || !field.options) return was ?? "";
  return ([...field.options].find((one) => one.defaultSelected) ?? field.options[0]).value;
}

export const isUnsaved = (form) =>
  fieldsOf(form).some((field) => !isTicked(field) && field.value.trim() !== savedValue(field).trim());

export function keyOf(form) {
  const { pathname, searchParams } = new URL(form.getAttribute("action") ?? "", location);
  return [searchParams.get("project_id"), pathname, form.id].join(" ");
}

export const LAST_SENT = "last sent";
export const hasDrafts = () => Object.keys(sessionStorage).some((key) => key !== LAST_SENT);
export const forgetDraft = (form) => sessionStorage.removeItem(keyOf(form));

// With the hidden fields, which say what the text was written against.
function keepDraft(form) {
  const fields = [...form.querySelectorAll(`${TYPED}, input[type=hidden]`)].filter((one) => !isTicked(one));
  const values = Object.fromEntries(fields.map((field) => [field.name, field.value]));
  if (isUnsaved(form)) sessionStorage.setItem(keyOf(form), JSON.stringify(values));
  else forgetDraft(form);
}

export function discardDraft(form) {
  for (const field of fieldsOf(form)) if (!isTicked(field)) field.value = savedValue(field);
  forgetDraft(form);
}

export function restoreDrafts(root) {
  for (const form of formsIn(root)) {
    const draft = JSON.parse(sessionStorage.getItem(keyOf(form)));
    if (isUnsaved(form)) {
      keepDraft(form);
    } else if (draft) {
      for (const [name, value] of Object.entries(draft)) if (form.elements[name]) form.elements[name].value = value;
      form.closest("details")?.setAttribute("open", "");
    }
  }
}

document.addEventListener("input", ({ target: { form } }) => {
  if (form?.matches("[method=post]:not([data-resend])")) keepDraft(form);
});
