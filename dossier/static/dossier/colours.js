// The text field is the one that is sent: a picker can't be left empty.

for (const row of document.querySelectorAll(".colour")) {
  const [picker, code] = row.querySelectorAll("input");
  const follow = () => {
    const full = code.value.trim().replace(/^#(.)(.)(.)$/, "#$1$1$2$2$3$3");
    picker.value = /^#[0-9a-f]{6}$/i.test(full) ? full : "#ffffff";
  };
  picker.addEventListener("input", () => (code.value = picker.value));
  code.addEventListener("input", follow);
  addEventListener("load", follow);
  picker.hidden = false;
}
