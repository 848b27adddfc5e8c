// allauth reports a failed passkey only to the console.
document.addEventListener("allauth.error", (event) => {
  event.preventDefault();
  const notice = document.getElementById("passkey-failure");
  notice.hidden = false;
  notice.scrollIntoView({ block: "nearest" });
});
