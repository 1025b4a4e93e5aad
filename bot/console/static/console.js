const $ = (selector) => document.querySelector(selector);
const REFRESH_MILLISECONDS = 3000;

const pageOf = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// Enter would press a form's first button, which is not always the one that is meant.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.target.tagName !== "INPUT") return;
  if (event.target.form?.id === "say" && event.target.name === "text") $("#send").click();
  else if (event.target.form?.dataset.noEnter === undefined) return;
  event.preventDefault();
});

$("[data-back]")?.addEventListener("click", (event) => {
  event.preventDefault();
  history.back();
});

$("nav [aria-current=page]")?.scrollIntoView({ block: "nearest", inline: "center" });

function keepFresh(part) {
  let shown = part.innerHTML;
  setInterval(async () => {
    if (document.hidden) return;
    const fresh = (await pageOf(await fetch(location.href))).getElementById(part.id);
    if (fresh && fresh.innerHTML !== shown) {
      shown = fresh.innerHTML;
      part.replaceChildren(...fresh.childNodes);
    }
  }, REFRESH_MILLISECONDS);
}

function holdChat(form) {
  const report = (text) => ($("#progress").textContent = text);
  const showLatest = () => $("#turns").scrollTo(0, $("#turns").scrollHeight);
  let recorder = null;

  async function send(body) {
    report("Thinking… A model that is used for the first time has to be fetched.");
    try {
      const response = await fetch(form.action, { method: "POST", body });
      if (!response.ok) return report((await response.json()).message);
      const page = await pageOf(response);
      for (const id of ["turns", "trace"]) $(`#${id}`).replaceChildren(...page.getElementById(id).childNodes);
      report("");
      showLatest();
    } catch {
      report("The server cannot be reached.");
    }
  }

  function take(submitter) {
    const body = new FormData(form, submitter);
    form.text.value = form.image.value = "";
    form.text.focus();
    return body;
  }

  function showRecording(isOn) {
    $("#record").textContent = isOn ? "Stop and send" : "Record";
    $("#record").setAttribute("aria-pressed", isOn);
  }

  async function record() {
    const microphone = await navigator.mediaDevices.getUserMedia({ audio: true });
    recorder = new MediaRecorder(microphone);
    recorder.ondataavailable = ({ data }) => {
      microphone.getTracks().forEach((track) => track.stop());
      showRecording(false);
      const body = take();
      body.append("voice", data, "voice");
      send(body);
    };
    recorder.start();
    showRecording(true);
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    send(take(event.submitter));
  });
  $("#record").addEventListener("click", () => {
    if (recorder?.state === "recording") recorder.stop();
    else record().catch(() => report("The microphone needs your permission, and HTTPS or localhost."));
  });
  showLatest();
}

document.querySelectorAll("[data-live]").forEach(keepFresh);
if ($("#say")) holdChat($("#say"));
