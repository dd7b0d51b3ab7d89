const panel = document.querySelector("#rules .panel");
const rules = [...panel.querySelectorAll(":scope > details")];
const buttons = [...panel.querySelectorAll(".head button")];
const empty = panel.querySelector(".empty");
const filter = document.querySelector("#rules input");

for (const button of buttons) {
  button.addEventListener("click", () => {
    const key = button.dataset.key;
    const sign = button.dataset.sign ? -button.dataset.sign : key === "name" ? 1 : -1;
    for (const other of buttons) delete other.dataset.sign;
    button.dataset.sign = sign;
    const value = (rule) => rule.querySelector(`[data-key="${key}"]`).dataset.value;
    rules.sort((left, right) => {
      const [a, b] = [value(left), value(right)];
      // A rule with no figure comes last either way.
      if (a === undefined || b === undefined) return (a === undefined) - (b === undefined);
      return sign * (key === "name" ? a.localeCompare(b) : a - b);
    });
    empty.before(...rules);
  });
}

function narrow() {
  const wanted = filter.value.trim().toLowerCase();
  for (const rule of rules) {
    const text = [".name", "pre"].map((part) => rule.querySelector(part).textContent).join(" ");
    rule.hidden = !text.toLowerCase().includes(wanted);
  }
  empty.hidden = rules.some((rule) => !rule.hidden);
}
filter.addEventListener("input", narrow);

function reveal(hash) {
  const target = document.getElementById(decodeURIComponent(hash.slice(1)));
  if (!(target instanceof HTMLDetailsElement)) return;
  if (target.hidden) {
    filter.value = "";
    narrow();
  }
  for (let part = target; part; part = part.parentElement.closest("details")) part.open = true;
  target.scrollIntoView();
  target.querySelector("summary").focus({ preventScroll: true });
}

// A link to the place that the address already names fires no hashchange.
addEventListener("click", (event) => reveal(event.target.closest("a")?.hash ?? ""));
addEventListener("hashchange", () => reveal(location.hash));
reveal(location.hash);
