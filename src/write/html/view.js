// The view: all that a reader has chosen. It lives in the fragment of the URL, so that it survives a reload, follows
// Back and Forward, and can be sent. Controls and rows are drawn from it, and hold no state of their own. It names
// things by what they are and never by their position, so that a link outlives the next build of the page.

let view = new URLSearchParams(location.hash.slice(1));
let page = null;
let typedIn = null;

const viewHas = (name, value) => view.getAll(name).includes(value);
const toggled = (name, value) =>
  (viewHas(name, value) ? view.getAll(name).filter((other) => other !== value) : [...view.getAll(name), value]);

// The address bar may lag behind this: browsers ignore some changes while a key is held down.
const viewUrl = () => Object.assign(new URL(location.href), { hash: view.toString() }).href;

// Sets each name to a value, a list of values, or null for none. A `step` is one that Back undoes.
function remember(changes, step = false) {
  for (const [name, values] of Object.entries(changes)) {
    view.delete(name);
    for (const value of [values ?? []].flat()) if (value !== "") view.append(name, value);
  }
  const url = viewUrl();
  try {
    // The state tells an entry that was seen before from a link that has just been pasted.
    history[step && url !== location.href ? "pushState" : "replaceState"]("seen", "", url);
  } catch (error) {
    // A sandboxed frame refuses, and so do browsers when a key is held down. The page works without its URL.
    if (error.name !== "SecurityError") throw error;
  }
}

function changeView(changes, step = true, isLinked = false) {
  typedIn = null;
  remember({ more: null, ...changes }, step);
  redraw(isLinked);
}

const byKey = (key) => document.querySelector(`[data-key="${CSS.escape(key)}"]`);

// A control may give `toView` and `fromView`, if what it shows is not what the view holds.
const defaultOf = (control) => control.options?.[0]?.value ?? "";

function showControls() {
  for (const control of document.querySelectorAll("[data-view]")) {
    const held = view.get(control.dataset.view) ?? defaultOf(control);
    const value = control.fromView?.(held) ?? held;
    if (control.value !== value) control.value = value;
    if (control.selectedIndex === -1) control.selectedIndex = 0;
  }
}

// `isLinked`: the view comes from a link, and not from a change of filter.
function redraw(isLinked = false) {
  const focused = document.activeElement?.dataset.key;
  showControls();
  page.draw(isLinked);
  if (focused) byKey(focused)?.focus({ preventScroll: true });
}

// Scrolls as little as will show `node`; if the window is too small for it, then from `start` on.
function reveal(node, start = node) {
  const top = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);
  const below = node.getBoundingClientRect().bottom - (document.documentElement.clientHeight - 12);
  const above = Math.min(node.getBoundingClientRect().top - top, 0);
  scrollBy(0, below > 0 ? Math.min(below, start.getBoundingClientRect().top - top) : Math.max(above, below));
}

// `prepare` puts what is to be linked into the view. A page that has no address of its own has no such button.
function linkButton(prepare = () => {}) {
  if (location.protocol === "about:") return null;
  const node = button("link copy", "copy", async () => {
    prepare(node);
    remember({});
    // A page that is served without TLS has no clipboard, and a browser may refuse it.
    const isCopied = await navigator.clipboard?.writeText(viewUrl()).then(() => true, () => false);
    node.textContent = isCopied ? "Link copied" : "The link is in the address bar";
  }, "Copy link");
  return node;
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

// Shows the first `size` items, any later ones that `isChosen` accepts, and a button that adds ever larger pages. Only
// what is shown is built, so the size of a page costs little beyond parsing its data.
function showPaged(parent, key, items, size, makeRow, { isChosen = null, afterMore = () => {} } = {}) {
  let shown = 0;
  const later = new Map(); // the rows of chosen items that no page has reached, by index
  const more = button("more", `more:${key}`, () => {
    remember({ more: [...view.getAll("more"), key] });
    const row = addPage();
    afterMore();
    const target = row.querySelector("summary, .strip") ?? row;
    if (target.tabIndex < 0) target.tabIndex = -1;
    target.focus();
  });
  function showMore() {
    const left = items.length - shown - later.size;
    more.textContent = `Show more (${number(left)} left)`;
    if (!left) more.remove();
  }
  function addPage() {
    let first = null;
    for (const end = Math.min(shown + size, items.length); shown < end; shown++) {
      if (later.delete(shown)) continue;
      const row = makeRow(items[shown], shown);
      (later.values().next().value ?? more).before(row);
      first ??= row;
    }
    size = Math.min(size * 2, 1000);
    showMore();
    return first ?? more;
  }
  parent.replaceChildren(more);
  addPage();
  for (const list of view.getAll("more")) if (list === key && shown < items.length) addPage();
  for (let index = shown; isChosen && index < items.length; index++)
    if (isChosen(items[index])) more.before(later.set(index, makeRow(items[index], index)).get(index));
  showMore();
  return parent;
}

function onControlChange({ target }) {
  const name = target.dataset.view;
  // What is typed is one step, however many keys it took.
  const value = target.value === defaultOf(target) ? null : target.toView?.(target.value) ?? target.value;
  changeView({ [name]: value }, typedIn !== name);
  typedIn = target.matches("input") ? name : null;
}

// On Back, Forward and a reload, the browser knows best where the reader was.
function readUrl(isRepeated = false) {
  const isNew = isRepeated || history.state === null;
  view = new URLSearchParams(location.hash.slice(1));
  typedIn = null;
  redraw(true);
  if (isNew) page.revealLinked();
  remember({});
}

// `draw` makes the page show the view, and `revealLinked` scrolls to what a link names.
function start(draw, revealLinked) {
  page = { draw, revealLinked };
  for (const control of document.querySelectorAll("[data-view]"))
    control.addEventListener(control.matches("input") ? "input" : "change", onControlChange);
  // A link to the present view leaves the state as it is. After the event, a browser may still scroll.
  addEventListener("popstate", () => setTimeout(readUrl, 0, location.hash.slice(1) === view.toString()));
  // On Back, a browser puts what it remembers into the controls after the scripts have run.
  addEventListener("pageshow", showControls);
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input")) return;
    event.preventDefault();
    byId("search").focus();
  });
  readUrl();
}
