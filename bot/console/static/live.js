// A page asks its body's data-source for a fresh copy of itself, and takes from it each part marked data-live:
// whole, or child by child ("keyed"), or child by child with nothing taken away ("growing").

const POLL_MILLISECONDS = 2500;
const PATIENCE_MILLISECONDS = 15000;
const NOTICE_MILLISECONDS = 8000;
const WAITING = /^\(\d+ waiting\) /;
const $ = (selector) => document.querySelector(selector);
const shown = new WeakMap();
let latestRequest = 0;

const versionOf = (part) => part.dataset.version ?? part.innerHTML;
const isBeingEdited = (part) => part.matches("[data-edited]") || part.querySelector("[data-edited]");

function mergeChildren(part, fresh) {
  const wanted = new Set([...fresh.children].map((child) => child.id));
  if (part.dataset.live === "keyed") [...part.children].forEach((child) => wanted.has(child.id) || child.remove());
  let previous = null;
  for (const child of [...fresh.children]) {
    const old = document.getElementById(child.id);
    const stays = old && (old.dataset.version === child.dataset.version || isBeingEdited(old));
    if (!old && previous) previous.after(child);
    else if (!old && part.dataset.live === "keyed") part.prepend(child);
    else if (old && !stays) old.replaceWith(child);
    previous = stays ? old : child.isConnected && child.ownerDocument === document ? child : null;
  }
}

function merge(page) {
  for (const fresh of page.querySelectorAll("[data-live]")) {
    const part = document.getElementById(fresh.id);
    if (!part || part === fresh) continue;
    if (part.dataset.live) mergeChildren(part, fresh);
    else if ((shown.get(part) ?? versionOf(part)) !== versionOf(fresh)) {
      shown.set(part, versionOf(fresh));
      part.replaceChildren(...fresh.childNodes);
    }
  }
  document.title = (page.title.match(WAITING) ?? "") + document.title.replace(WAITING, "");
  $("meta[name=csrf]").content = page.querySelector("meta[name=csrf]").content;
  const notice = page.querySelector("#notice .notice");
  if (notice) showNotice(notice);
  loadParts();
}

function showNotice(notice) {
  $("#notice").replaceChildren(notice);
  notice.querySelector("[data-close]").addEventListener("click", () => notice.remove());
  if (!notice.classList.contains("bad")) setTimeout(() => notice.remove(), NOTICE_MILLISECONDS);
}

function reportConnection(text, withSignIn = false) {
  const report = $("#connection");
  if (report.dataset.text === text) return;
  report.dataset.text = report.textContent = text;
  report.hidden = !text;
  if (withSignIn) report.append(" ", Object.assign(document.createElement("a"), { href: "/signin", target: "_blank", textContent: "Sign in" }));
}

function showGone() {
  const part = $("[data-gone]");
  part?.replaceChildren(Object.assign(document.createElement("p"), { className: "notice", textContent: part.dataset.gone }));
  if (part) document.title = $("h1").textContent = "No longer here";
  $(".heading .actions").replaceChildren();
  document.body.dataset.source = "/pulse";
}

export async function refresh({ afterAction = false } = {}) {
  const source = document.body.dataset.source;
  const url = afterAction && source === "/pulse" ? location.href : source;
  // A turn of a moment ago must not be undone by an older copy that arrives late.
  const request = afterAction ? ++latestRequest : latestRequest;
  try {
    const headers = afterAction ? {} : { "x-background": "yes" };
    const response = await fetch(url, { headers, signal: AbortSignal.timeout(PATIENCE_MILLISECONDS * (afterAction ? 8 : 1)) });
    if (response.status === 401) return reportConnection("You are signed out, so this page is no longer updated.", true);
    if (response.status === 404) return showGone();
    if (!response.ok) throw new Error(response.statusText);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    reportConnection("");
    if (request !== latestRequest) return;
    if (afterAction) latestRequest++;
    merge(page);
    document.body.dataset.source = page.body.dataset.source;
  } catch {
    reportConnection("The server cannot be reached, so this page is out of date. It goes on trying.");
  }
}

export async function fill(part, url) {
  const response = await fetch(url, { headers: { "x-background": "yes" } });
  if (!response.ok) throw new Error(response.statusText);
  part.innerHTML = await response.text();
}

// One at a time, since each is a search and users' questions come first.
let isLoading = false;
async function loadParts() {
  if (isLoading) return;
  isLoading = true;
  for (let part; (part = $("[data-load]")); ) {
    const url = part.dataset.load;
    delete part.dataset.load;
    await fill(part, url).catch(() => {});
  }
  isLoading = false;
}

export function keepCurrent() {
  const poll = () => refresh().then(() => setTimeout(poll, POLL_MILLISECONDS));
  setTimeout(poll, POLL_MILLISECONDS);
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  if ($("#notice .notice")) showNotice($("#notice .notice"));
  loadParts();
}
