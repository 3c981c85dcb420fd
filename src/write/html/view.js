// The view: all that a reader has chosen. It lives in the fragment of the URL, so that it survives a reload, follows
// Back and Forward, and can be sent. Controls and rows are drawn from it, and hold no state of their own.

let view = new URLSearchParams(location.hash.slice(1));
let drawPage = null;
let typedIn = null;

const viewHas = (name, value) => view.getAll(name).includes(value);
const toggled = (name, value) =>
  (viewHas(name, value) ? view.getAll(name).filter((other) => other !== value) : [...view.getAll(name), value]);

// Sets each name to a value, a list of values, or null for none. A `step` is one that Back undoes.
function remember(changes, step = false) {
  for (const [name, values] of Object.entries(changes)) {
    view.delete(name);
    for (const value of [values ?? []].flat()) if (value !== "") view.append(name, value);
  }
  const url = new URL(location.href);
  url.hash = view.toString();
  try {
    if (url.href !== location.href) history[step ? "pushState" : "replaceState"](null, "", url);
  } catch (error) {
    // A sandboxed frame refuses, and so do browsers when a key is held down. The page works without its URL.
    if (error.name !== "SecurityError") throw error;
  }
}

function changeView(changes, step = true) {
  typedIn = null;
  remember({ more: null, ...changes }, step);
  redraw();
}

const byKey = (key) => document.querySelector(`[data-key="${CSS.escape(key)}"]`);

function defaultOf(control) {
  return control.options?.[0]?.value ?? "";
}

function showControls() {
  for (const control of document.querySelectorAll("[data-view]")) {
    const value = view.get(control.dataset.view) ?? defaultOf(control);
    if (control.value !== value) control.value = value;
    if (control.selectedIndex === -1) control.selectedIndex = 0;
  }
}

function redraw() {
  const focused = document.activeElement?.dataset.key;
  showControls();
  drawPage();
  if (focused) byKey(focused)?.focus({ preventScroll: true });
}

// Searching

const searchWords = () => (view.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
const hasWords = (lowerText, words) => words.every((word) => lowerText.includes(word));

// A button that adds `value` to the list called `name`, or takes it out.
function toggle(className, name, value, ...children) {
  const node = button(className, `${name}:${value}`, () => changeView({ [name]: toggled(name, value) }), ...children);
  node.setAttribute("aria-pressed", viewHas(name, value));
  return node;
}

// A figure in the header, which also filters.
function tile(tone, name, value, count, label = value) {
  return toggle(`tile ${tone}${count ? "" : " zero"}`, name, value, element("b", "", number(count)), label);
}

// The first tile, which undoes the others.
function totalTile(name, found, all) {
  const label = (found < all ? `of ${number(all)} ` : "") + (all === 1 ? "test" : "tests");
  return button("tile all", "all", () => changeView({ [name]: null }), element("b", "", number(found)), label);
}

// Shows the first `size` items, and a button that adds ever larger pages. Only what is shown is built, so the size of
// a page costs little beyond parsing its data.
function showPaged(parent, key, items, size, makeRow, afterMore = () => {}) {
  let shown = 0;
  const more = button("more", `more:${key}`, () => {
    remember({ more: [...view.getAll("more"), key] });
    const [row] = addPage();
    afterMore();
    (row.querySelector("summary, button, [tabindex]") ?? row).focus();
  });
  function addPage() {
    const rows = items.slice(shown, shown + size).map((item, index) => makeRow(item, shown + index));
    more.before(...rows);
    shown += rows.length;
    size = Math.min(size * 2, 1000);
    more.textContent = `Show more (${number(items.length - shown)} left)`;
    if (shown === items.length) more.remove();
    return rows;
  }
  parent.replaceChildren(more);
  addPage();
  for (const list of view.getAll("more")) if (list === key && shown < items.length) addPage();
  return parent;
}

function onControlChange({ target }) {
  const name = target.dataset.view;
  // What is typed is one step, however many keys it took.
  changeView({ [name]: target.value === defaultOf(target) ? null : target.value }, typedIn !== name);
  typedIn = target.matches("input") ? name : null;
}

function readUrl() {
  view = new URLSearchParams(location.hash.slice(1));
  typedIn = null;
  redraw();
}

// `draw` makes the page show the view. `linkedRow` gives the element that a sent URL should scroll to, if any.
function start(draw, linkedRow) {
  drawPage = draw;
  for (const control of document.querySelectorAll("[data-view]"))
    control.addEventListener(control.matches("input") ? "input" : "change", onControlChange);
  addEventListener("hashchange", readUrl);
  // On Back, a browser puts what it remembers into the controls after the scripts have run.
  addEventListener("pageshow", showControls);
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input")) return;
    event.preventDefault();
    byId("search").focus();
  });
  redraw();
  const row = linkedRow();
  if (row && row.getBoundingClientRect().top > innerHeight * 0.7) row.scrollIntoView();
}
