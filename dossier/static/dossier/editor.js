// Buttons that type Markdown, and a preview that the server renders as it would the saved page.

(() => {
  const template = document.getElementById("editor");
  const text = document.querySelector("textarea[name=body]");
  const [bar, preview] = template.content.cloneNode(true).children;
  const toggle = bar.querySelector("[data-preview]");
  const marks = [...bar.querySelectorAll("[data-mark]")];
  const valueOf = (name) => text.form.elements.namedItem(name)?.value ?? "";
  const pathOf = () => template.dataset.path || valueOf("path");
  const selected = () => text.value.slice(text.selectionStart, text.selectionEnd);

  // Unlike setting the value, this keeps the browser's own undo, and tells the form that it has changed.
  const type = (typed) => document.execCommand("insertText", false, typed);

  function selectWords() {
    const [, before, words] = selected().match(/^(\s*)(.*?)\s*$/s);
    const start = text.selectionStart + before.length;
    text.setSelectionRange(start, start + words.length);
    return words;
  }

  function markLines(mark, known) {
    selectWords();
    const start = text.value.slice(0, text.selectionStart).lastIndexOf("\n") + 1;
    const end = `${text.value}\n`.indexOf("\n", text.selectionEnd);
    text.setSelectionRange(start, end);
    const lines = selected().split("\n");
    const isMarked = lines.some(Boolean) && lines.every((line) => !line || known.test(line));
    const marked = (line) => (isMarked || (!line && lines.length > 1) ? "" : mark) + line.replace(known, "");
    type(lines.map(marked).join("\n"));
  }

  const actions = {
    heading: () => markLines("## ", /^#{1,6} /),
    list: () => markLines("- ", /^[-*+] /),
    bold() {
      const words = selectWords();
      let start = text.selectionStart;
      const isBold = start >= 2 && text.value.startsWith(`**${words}**`, start - 2);
      if (isBold) text.setSelectionRange(start - 2, start + words.length + 2);
      type(isBold ? words : `**${words}**`);
      start += isBold ? -2 : 2;
      text.setSelectionRange(start, start + words.length);
    },
    link(button) {
      const words = selectWords();
      const target = prompt(button.dataset.ask)?.trim();
      if (!target) return;
      text.focus();
      if (/^(https?:|mailto:|tel:|www\.|\/)/i.test(target)) type(`[${words || target}](<${target}>)`);
      else type(words ? `[[${target}|${words}]]` : `[[${target}]]`);
    },
  };

  async function render() {
    const response = await fetch(template.dataset.url, {
      method: "POST",
      redirect: "error",
      headers: { "X-CSRFToken": valueOf("csrfmiddlewaretoken") },
      body: new URLSearchParams({ path: pathOf(), title: valueOf("title"), body: text.value }),
    });
    if (!response.ok) throw new Error(response.statusText);
    preview.innerHTML = await response.text();
    for (const link of preview.querySelectorAll("a[href]")) link.target = "_blank";
  }

  toggle.addEventListener("click", async () => {
    const shows = preview.hidden;
    toggle.disabled = true;
    if (shows) await render().catch(() => (preview.textContent = template.dataset.failed));
    [preview.hidden, text.hidden, toggle.disabled] = [!shows, shows, false];
    [toggle.textContent, toggle.dataset.otherLabel] = [toggle.dataset.otherLabel, toggle.textContent];
    for (const button of marks) button.disabled = shows;
    (shows ? toggle : text).focus();
  });

  for (const button of marks) {
    button.hidden = /\.(json|html)$/i.test(template.dataset.path);
    button.addEventListener("click", () => {
      text.focus();
      actions[button.dataset.mark](button);
    });
  }
  text.before(bar);
  text.after(preview);
})();
