// Hovering shows an entity's chain; a click holds it until the next click or Escape.
(() => {
  if (window.rcmListening) return; // a notebook runs this once for each cell
  window.rcmListening = true;
  let held = null;

  function show(target, jump) {
    const doc = target.closest(".rcm-doc"), aside = doc.querySelector("aside");
    const entity = `[data-e="${target.closest("[data-e]").dataset.e}"]`;
    const mention = `[data-m="${target.closest("[data-m]")?.dataset.m}"]`;
    clear(doc);
    doc.querySelectorAll(entity).forEach(node => node.classList.add("rcm-on"));
    doc.querySelectorAll(`${entity}${mention}, aside ${entity} ${mention}`)
      .forEach(node => node.classList.add("rcm-here"));
    if (aside.contains(target)) {
      if (jump) doc.querySelector(".rcm-text .rcm-here")?.scrollIntoView({block: "nearest"});
      return;
    }
    aside.querySelectorAll("details").forEach(card => { card.open = card.matches(entity); });
    const item = aside.querySelector(".rcm-here");
    if (item) aside.scrollTop = item.offsetTop - aside.clientHeight / 2;
  }

  function clear(root) {
    root.querySelectorAll(".rcm-on, .rcm-here")
      .forEach(node => node.classList.remove("rcm-on", "rcm-here"));
  }

  const entityAt = event => event.target.closest?.(".rcm-doc [data-e]");
  document.addEventListener("mouseover", event => {
    const node = entityAt(event);
    if (node && !held?.closest(".rcm-doc").contains(node)) show(event.target, false);
  });
  document.addEventListener("click", event => {
    const node = entityAt(event);
    held = node === held && !node?.closest("aside") ? null : node;
    if (node) show(event.target, true);
    else clear(document);
  });
  document.addEventListener("keydown", event => {
    if (event.key !== "Escape") return;
    held = null;
    clear(document);
  });
})();
