const panel = document.querySelector("#rules .panel");
const rules = [...panel.querySelectorAll(":scope > details")];
const buttons = [...panel.querySelectorAll(".head button")];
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
    panel.append(...rules);
  });
}

function narrow() {
  const wanted = filter.value.trim().toLowerCase();
  for (const rule of rules) {
    const text = [".name", "pre"].map((part) => rule.querySelector(part).textContent).join(" ");
    rule.hidden = !text.toLowerCase().includes(wanted);
  }
}
filter.addEventListener("input", narrow);

function reveal() {
  const rule = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (!rules.includes(rule)) return;
  filter.value = "";
  narrow();
  rule.open = true;
  rule.scrollIntoView();
}
addEventListener("hashchange", reveal);
reveal();
