// The filled document runs nothing itself, so its page sizes the frame and prints it.

const frame = document.getElementById("document");

if (frame) {
  const fit = () => (frame.style.height = `${frame.contentDocument.documentElement.offsetHeight + 2}px`);
  addEventListener("load", fit);
  addEventListener("resize", fit);
  document.getElementById("print").addEventListener("click", () => frame.contentWindow.print());
}
