// Forms are sent from here, so that a mistake leaves the page, and what was typed, as they are.

import { fill, refresh } from "./live.js";

const UNREACHABLE = "The server cannot be reached. What you wrote is still here, so try again.";
const SIGNED_OUT = "You are signed out. Sign in again in another tab, and then try again here.";

export function showMistake(form, message, name, button) {
  const field = name && (form.querySelector(`[data-field="${CSS.escape(name)}"]`) ?? form.querySelector(`[name="${CSS.escape(name)}"]:not([type=hidden])`));
  const note = Object.assign(document.createElement("small"), { className: "mistake", id: "mistake", role: "alert", textContent: message });
  const near = field || button || form.lastElementChild;
  const line = near.closest(".list li, .heading") ?? (near.parentElement.matches("label:not(.button)") ? null : near.closest(".row"));
  if (line?.matches("li, .heading, .wrap")) line.append(note);
  else (line ?? near).after(note);
  if (field) {
    field.setAttribute("aria-invalid", "true");
    field.setAttribute("aria-describedby", note.id);
    field.focus();
  }
  note.scrollIntoView({ block: "nearest" });
}

function clearMistake() {
  document.getElementById("mistake")?.remove();
  document.getElementById("notice").replaceChildren();
  document.querySelectorAll("[aria-invalid]").forEach((field) => field.removeAttribute("aria-invalid"));
}

function isConfirmed(form, button) {
  const draft = button?.dataset.discards && form.elements[button.dataset.discards];
  if (draft && draft.value.trim() && draft.value !== draft.defaultValue) return confirm("The answer that you wrote will not be kept. Go on?");
  return !form.dataset.confirm || confirm(form.dataset.confirm);
}

// A message leaves its field at once, so that the next can be typed, and comes back if it was not sent.
async function post(form, url, body) {
  const field = body.has("says") ? null : form.elements.text;
  const message = field?.value;
  if (field) field.value = "";
  let response;
  try {
    return (response = await fetch(url, { method: "POST", body, headers: { accept: "application/json" } }));
  } finally {
    if (field && !response?.ok) field.value = message + field.value;
  }
}

function startAfresh(form) {
  form.querySelectorAll("[type=file]").forEach((field) => (field.value = ""));
  form.elements.once.value = String(Math.random());
  delete form.dataset.edited;
  form.dispatchEvent(new Event("sent"));
}

async function send(form, button) {
  const body = new FormData(form, button);
  body.set("csrf", document.querySelector("meta[name=csrf]").content);
  const url = button?.getAttribute("formaction") ?? form.getAttribute("action");
  const response = await post(form, url, body);
  const result = await response.json();
  if (!response.ok) return showMistake(form, response.status === 401 ? SIGNED_OUT : result.message, result.field, button);
  if ("stay" in form.dataset && !(button && "leave" in button.dataset)) {
    startAfresh(form);
    return refresh({ afterAction: true });
  }
  const onward = new URL(result.location, location.href);
  // Back on the same list, its search and its page are kept.
  if (onward.pathname === location.pathname && (!onward.search || onward.search === location.search)) location.reload();
  else location.assign(onward);
  await new Promise((resolve) => addEventListener("pageshow", resolve, { once: true }));
}

async function submit(event) {
  const { target: form, submitter: button } = event;
  if ("plain" in form.dataset || (form.method !== "post" && !form.dataset.into)) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  if (isConfirmed(form, button)) {
    clearMistake();
    form.ariaBusy = "true";
    const search = () => fill(document.getElementById(form.dataset.into), `${form.dataset.from}?${new URLSearchParams(new FormData(form))}`);
    await (form.dataset.into ? search() : send(form, button)).catch(() => showMistake(form, UNREACHABLE, "", button));
    form.ariaBusy = null;
  }
  if ("onChoice" in form.dataset) form.reset();
}

export function handleForms() {
  document.addEventListener("submit", submit);
  document.addEventListener("input", ({ target }) => target.form?.matches("[data-stay]") && (target.form.dataset.edited = ""));
  document.addEventListener("change", ({ target }) => target.form?.matches("[data-on-choice]") && target.value && target.form.requestSubmit());
  document.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    // By the second click of two, another row's button may have moved under the pointer.
    if (button && event.detail > 1) event.preventDefault();
    if (button?.dataset.fills) button.form.elements[button.dataset.fills].value = button.value;
  });
  // Enter would press a form's first button, which is not always the one that is meant.
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.target.tagName !== "INPUT" || !event.target.form?.matches("[data-no-enter]")) return;
    event.preventDefault();
    if (event.target.name === "text" && !event.isComposing) document.getElementById("send").click();
  });
}
