// For every form: its error is brought into view, and what is typed survives a reload or an ended session.
// A draft stays in this tab's own storage, and goes once it is saved, discarded, or the tab is closed.

(() => {
  const PREFIX = "draft ";
  const TEXT = /^(text|textarea|email|tel|url|number|date|time|datetime-local)$/;
  const CHOICE = /^(checkbox|radio|select-one)$/;
  const SECRET = /off|password|one-time-code/;
  // Nothing typed here is kept, and sending such a form drops every draft: one may hold what must go.
  const FORGETTING = /^\/(accounts\/logout|admin\/(logout|guard\/purge|people\/[^/]+\/erase))\//;

  const addressOf = (form) => new URL(form.getAttribute("action") ?? "", location).pathname;
  const isText = (field) => TEXT.test(field.type);
  const isTick = (field) => field.type === "checkbox" || field.type === "radio";
  const nameOf = (field) => (isTick(field) ? `${field.name}=${field.value}` : field.name);
  const stateOf = (field) => (isTick(field) ? field.checked : field.value);
  const draftKeys = () => Object.keys(sessionStorage).filter((key) => key.startsWith(PREFIX));
  const read = (key) => JSON.parse(sessionStorage.getItem(key));
  const write = (key, draft) => sessionStorage.setItem(key, JSON.stringify(draft));

  // The version goes with the text, so that a change made meanwhile is a conflict and not overwritten.
  function fieldsOf(form) {
    return [...form.querySelectorAll("[name]:not([readonly])")].filter(
      (field) =>
        (isText(field) || CHOICE.test(field.type) || (field.type === "hidden" && field.name.endsWith("version"))) &&
        !SECRET.test(field.getAttribute("autocomplete") ?? form.getAttribute("autocomplete") ?? ""),
    );
  }

  function keyOf(form) {
    const text = fieldsOf(form).find(isText);
    const isSignIn = form.querySelector("[autocomplete=current-password]");
    if (!text || isSignIn || FORGETTING.test(addressOf(form))) return null;
    return `${PREFIX}${location.pathname}${location.search} ${addressOf(form)} ${text.name}`;
  }

  const snapshot = (form) => Object.fromEntries(fieldsOf(form).map((field) => [nameOf(field), stateOf(field)]));

  function fill(form, values) {
    for (const field of fieldsOf(form)) {
      if (Object.hasOwn(values, nameOf(field))) field[isTick(field) ? "checked" : "value"] = values[nameOf(field)];
    }
  }

  function restore(form, key) {
    const values = read(key)?.values;
    const differs = (field) => isText(field) && (values[field.name] ?? field.value) !== field.defaultValue;
    if (!values || !fieldsOf(form).some(differs)) return;
    const served = snapshot(form);
    fill(form, values);
    const notice = document.getElementById("typed-text-restored").content.firstElementChild.cloneNode(true);
    notice.querySelector("button").addEventListener("click", () => {
      sessionStorage.removeItem(key);
      fill(form, served);
      form.reset();
      notice.remove();
    });
    form.prepend(notice);
    reveal(notice);
  }

  function reveal(element) {
    for (let fold = element.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  }

  function keepDrafts(form, key) {
    form.addEventListener("input", () => write(key, { values: snapshot(form) }));
    form.addEventListener("submit", () => write(key, { values: snapshot(form), sent: true }));
    form.querySelector("a.button.quiet")?.addEventListener("click", () => sessionStorage.removeItem(key));
    restore(form, key);
  }

  // A form was taken if it led to a page of the admin, and not to sign-in, an error page or a dead network.
  function settleSentDrafts() {
    const hasArrived = performance.getEntriesByType("navigation")[0]?.type === "navigate";
    const wasTaken = hasArrived && !document.documentElement.classList.contains("bare");
    for (const key of draftKeys()) {
      const { values, sent } = read(key);
      if (sent && wasTaken) sessionStorage.removeItem(key);
      else if (sent) write(key, { values });
    }
  }

  const forms = [...document.querySelectorAll("form[method=post i]")];

  const error = document.querySelector(".field-error, .errorlist, .notice.error[role=alert]:not([hidden])");
  if (error) {
    reveal(error);
    addEventListener("load", () => error.scrollIntoView({ block: "center" }));
  }

  // A page that Back brings out of memory has its old token. Sending it again is meant, and no double tap.
  addEventListener("pageshow", (event) => {
    for (const form of event.persisted ? forms : []) {
      form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "_shown", value: Date.now() }));
    }
  });

  settleSentDrafts();
  const keys = forms.map(keyOf);
  forms.forEach((form, index) => {
    const key = keys[index];
    if (key && keys.indexOf(key) === keys.lastIndexOf(key)) keepDrafts(form, key);
    if (FORGETTING.test(addressOf(form))) {
      form.addEventListener("submit", () => draftKeys().forEach((draft) => sessionStorage.removeItem(draft)));
    }
  });
})();
