// Offers the people who match what is typed, as more choices of the form's "person" field.

document.addEventListener("DOMContentLoaded", () => {
  const search = document.querySelector("[data-people-url]");
  if (!search) return;
  const results = document.getElementById("people-found");
  let latest = 0;

  function choice(person) {
    const label = Object.assign(document.createElement("label"), { className: "choice" });
    const radio = Object.assign(document.createElement("input"), { type: "radio", name: "person", value: person.id });
    label.append(radio, person.detail && person.detail !== person.name ? `${person.name} · ${person.detail}` : person.name);
    return label;
  }

  async function find(text) {
    if (!text) return [];
    const response = await fetch(`${search.dataset.peopleUrl}?${new URLSearchParams({ search: text })}`);
    return (await response.json()).people;
  }

  search.addEventListener("input", async () => {
    const turn = ++latest;
    const text = search.value.trim();
    const people = await find(text);
    if (turn !== latest) return;
    // Whoever is ticked stays, or a new search would silently drop the link.
    results.replaceChildren(...results.querySelectorAll("label:has(:checked)"));
    const shown = new Set([...search.form.querySelectorAll("[name=person]")].map((radio) => radio.value));
    results.append(...people.filter((person) => !shown.has(person.id)).map(choice));
    if (text && !people.length) results.append(search.dataset.nobody);
  });

  search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
});
