import { holdChat } from "./chat.js";
import { handleForms } from "./forms.js";
import { keepCurrent } from "./live.js";

handleForms();
keepCurrent();
document.querySelectorAll("[data-scroll]").forEach(holdChat);
document.querySelector("nav [aria-current=page]")?.scrollIntoView({ block: "nearest", inline: "center" });
document.querySelector("[data-back]")?.addEventListener("click", (event) => {
  event.preventDefault();
  history.back();
});
