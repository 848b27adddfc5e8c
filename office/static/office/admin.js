// The few behaviours that pages ask for by attribute, since the CSP allows no inline script.

if (document.documentElement.classList.contains("bare") && matchMedia("(prefers-color-scheme: dark)").matches) {
  document.documentElement.classList.add("dark");
}

document.addEventListener("click", async (event) => {
  const button = event.target.closest("button");
  if (button?.dataset.confirm && !confirm(button.dataset.confirm)) event.preventDefault();
  if (button && "copy" in button.dataset) {
    const text = button.previousElementSibling;
    // Plain HTTP has no clipboard; the selection is then ready to copy by hand.
    getSelection().selectAllChildren(text);
    if (navigator.clipboard) {
      await navigator.clipboard.writeText(text.textContent);
      button.textContent = button.dataset.done;
    }
  }
});

document.addEventListener("change", (event) => {
  if ("submit" in event.target.dataset) event.target.form.requestSubmit();
  if (event.target.matches(".action-toggle")) {
    for (const box of event.target.form.querySelectorAll(".action-select")) box.checked = event.target.checked;
  }
});

// Unfold would write a chosen file's name into the nearest text field, which it takes for its own widget's.
document.addEventListener("change", (event) => event.target.type === "file" && event.stopPropagation(), true);
