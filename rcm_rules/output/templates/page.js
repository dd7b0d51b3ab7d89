// A mouse shows the mention that it points at. A click, a tap or the keyboard holds one.
(() => {
  if (window.rcmListening) return; // a notebook runs this once for each cell
  window.rcmListening = true;
  const MARKS = ["rcm-on", "rcm-here", "rcm-antecedent"], CONTEXT = 60;
  const help = new WeakMap();
  let held = null;

  const docOf = node => node.closest(".rcm-doc");
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const having = (name, value) => `[data-${name}="${CSS.escape(value)}"]`;
  const inText = (doc, id) => all(doc, `.rcm-text ${having("m", id)}`);
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

  function show(mention) {
    const doc = docOf(mention), {e: entity, m: id} = mention.dataset;
    clear(doc);
    const item = doc.querySelector(`aside ${having("m", id)}`);
    const links = item ? all(item, ".rcm-why") : [];
    all(doc, having("e", entity)).forEach(node => node.classList.add("rcm-on"));
    all(doc, having("m", id)).forEach(node => node.classList.add("rcm-here"));
    for (const link of links.filter(link => !link.matches(".rcm-refused"))) {
      inText(doc, link.dataset.to).forEach(node => node.classList.add("rcm-antecedent"));
    }
    const title = make("p");
    title.append(make("b", {textContent: item?.firstChild.textContent ?? mention.textContent}));
    title.append(make("small", {textContent: ` ${mention.title}`}));
    const alone = mention.dataset.n ? "It starts its chain." : "It is mentioned only here.";
    const reasons = links.length ? links.flatMap(link => explained(doc, link)) : [alone];
    const close = make("button", {className: "rcm-close", textContent: "×", ariaLabel: "Close"});
    doc.querySelector(".rcm-panel").replaceChildren(close, title, ...reasons);
  }

  // The antecedent may be far off the screen, so the panel quotes it among its neighbours.
  function explained(doc, link) {
    const copy = link.cloneNode(true), pieces = inText(doc, link.dataset.to);
    if (!pieces.length) return [copy];
    copy.querySelector(".rcm-to").href = "#";
    const text = doc.querySelector(".rcm-text"), before = new Range(), after = new Range();
    [before, after].forEach(range => range.selectNodeContents(text));
    before.setEndBefore(pieces[0]);
    after.setStartAfter(pieces.at(-1));
    const [left, right] = [before, after].map(String), quote = make("blockquote", {lang: text.lang});
    quote.append(
      left.length > CONTEXT ? `…${left.slice(-CONTEXT).replace(/^\S{0,15}\s/, "")}` : left,
      make("mark", {textContent: pieces.map(piece => piece.textContent).join("")}),
      right.length > CONTEXT ? `${right.slice(0, CONTEXT).replace(/\s\S{0,15}$/, "")}…` : right,
    );
    return [copy, quote];
  }

  function clear(doc) {
    all(doc, MARKS.map(name => `.${name}`).join()).forEach(node => node.classList.remove(...MARKS));
    const panel = doc.querySelector(".rcm-panel");
    if (!help.has(doc)) help.set(doc, [...panel.children]);
    panel.replaceChildren(...help.get(doc));
  }

  function release() {
    if (!held) return;
    docOf(held).classList.remove("rcm-held");
    clear(docOf(held));
    held = null;
  }

  function hold(mention, focus = true) {
    if (!mention) return;
    release();
    const doc = docOf(held = mention);
    doc.classList.add("rcm-held");
    all(doc, ".rcm-text [tabindex='0']").forEach(node => { node.tabIndex = -1; });
    mention.tabIndex = 0;
    show(mention);
    if (focus) mention.focus({preventScroll: true});
    mention.scrollIntoView({block: "nearest"});
  }

  // The mention before or after, in the whole text or in one chain.
  function beside(mention, step, selector) {
    const nodes = all(docOf(mention), `.rcm-text ${selector}`);
    const firsts = new Map(nodes.reverse().map(node => [node.dataset.m, node]));
    const ordered = nodes.reverse().filter(node => firsts.get(node.dataset.m) === node);
    return ordered[ordered.indexOf(firsts.get(mention.dataset.m)) + step];
  }

  const MOVES = {
    ArrowLeft: mention => beside(mention, -1, "[data-m]"),
    ArrowRight: mention => beside(mention, 1, "[data-m]"),
    ArrowUp: mention => beside(mention, -1, having("e", mention.dataset.e)),
    ArrowDown: mention => beside(mention, 1, having("e", mention.dataset.e)),
    Enter: mention => docOf(mention).querySelector(".rcm-antecedent"),
  };
  const mentionAt = event => event.target.closest?.(".rcm-text [data-m]");

  document.addEventListener("pointerover", event => {
    const mention = mentionAt(event);
    if (mention && event.pointerType === "mouse" && !docOf(mention).contains(held)) show(mention);
  });
  document.addEventListener("focusin", event => {
    // A press gives focus before it is a click, and the page must not scroll between the two.
    const mention = mentionAt(event);
    if (mention && mention !== held && mention.matches(":focus-visible")) hold(mention);
  });
  document.addEventListener("click", event => {
    const {target} = event, mention = mentionAt(event), doc = docOf(target);
    if (mention) return hold(mention);
    if (target.matches(".rcm-panel .rcm-to")) {
      event.preventDefault();
      return hold(inText(doc, target.parentNode.dataset.to)[0]);
    }
    if (target.matches(".rcm-cards button")) return hold(inText(doc, target.parentNode.dataset.m)[0], false);
    if (target.matches(".rcm-close") || !target.closest(".rcm-doc aside")) release();
  });
  document.addEventListener("keydown", event => {
    const mention = mentionAt(event);
    if (event.key === "Escape") return release();
    if (!mention || !MOVES[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    hold(mention === held ? MOVES[event.key](mention) : mention);
  });
})();
