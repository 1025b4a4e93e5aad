// A chat that scrolls inside its own box, so that the field under it never moves.

import { showMistake } from "./forms.js";

const NEAR_THE_END = 60; // pixels

function holdRecorder(button, form) {
  let recorder = null;
  const show = (isOn) => {
    button.textContent = isOn ? "Stop and send" : "Record";
    button.setAttribute("aria-pressed", isOn);
  };

  async function record() {
    const microphone = await navigator.mediaDevices.getUserMedia({ audio: true });
    recorder = new MediaRecorder(microphone);
    recorder.ondataavailable = ({ data }) => {
      microphone.getTracks().forEach((track) => track.stop());
      show(false);
      const recording = new DataTransfer();
      recording.items.add(new File([data], "voice"));
      form.elements.voice.files = recording.files;
      form.requestSubmit();
    };
    recorder.start();
    show(true);
  }

  button.addEventListener("click", () => {
    if (recorder?.state === "recording") recorder.stop();
    else record().catch(() => showMistake(form, "The microphone needs your permission, and HTTPS or localhost.", "", button));
  });
}

export function holdChat(box) {
  const form = box.parentElement.querySelector(":scope > form");
  const named = location.hash.startsWith("#turn-") && document.getElementById(location.hash.slice(1));
  const isAtTheEnd = () => box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_THE_END;
  const toTheEnd = () => box.scrollTo(0, box.scrollHeight);
  if (named) box.scrollTo(0, named.offsetTop - box.offsetTop);
  let isFollowing = !named || isAtTheEnd();
  let lastTop = box.scrollTop;
  // Content grows after it is added, when a photo arrives. Only scrolling up stops the following.
  new ResizeObserver(() => isFollowing && toTheEnd()).observe(box.firstElementChild);
  box.addEventListener("scroll", () => {
    isFollowing = isAtTheEnd() || (isFollowing && box.scrollTop >= lastTop);
    lastTop = box.scrollTop;
  });
  box.addEventListener("click", ({ target }) => target.closest("summary") && (isFollowing = false));
  form?.addEventListener("sent", () => {
    isFollowing = true;
    form.elements.text.focus({ preventScroll: true });
  });
  if (location.hash === "#reply") form?.elements.text.focus();
  if (form?.elements.record) holdRecorder(form.elements.record, form);
}
