// Shows HTML made by the server, and reports clicks on [data-action] and edits of inputs.

// Changing only what differs keeps focus, scrolling and running animations.
function morph(shown, wanted) {
  const news = [...wanted.childNodes];
  while (shown.childNodes.length > news.length) shown.lastChild.remove();
  news.forEach((node, index) => {
    const old = shown.childNodes[index];
    if (!old) return shown.append(node);
    if (old.isEqualNode(node)) return;
    if (old.nodeName !== node.nodeName || !old.attributes) return old.replaceWith(node);
    for (const { name } of [...old.attributes]) if (!node.hasAttribute(name) && !(name === "open" && old.matches("dialog"))) old.removeAttribute(name);
    for (const { name, value } of node.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    morph(old, node);
  });
}

function parsed(html) {
  return Object.assign(document.createElement("template"), { innerHTML: html }).content;
}

function spanOf(elements) {
  const boxes = [...elements].map((element) => element.getBoundingClientRect());
  const [left, top] = ["left", "top"].map((edge) => Math.min(...boxes.map((box) => box[edge])));
  const [right, bottom] = ["right", "bottom"].map((edge) => Math.max(...boxes.map((box) => box[edge])));
  return new DOMRect(left, top, right - left, bottom - top);
}

// It moves only when the parts do, so that the student's own scrolling stands.
function centre(box) {
  if (box.scrollHeight <= box.clientHeight && box.scrollWidth <= box.clientWidth) return;
  const view = box.getBoundingClientRect();
  const spans = box.dataset.centres.split(";").map((parts) => box.querySelectorAll(parts)).filter(({ length }) => length).map(spanOf);
  const span = spans.find(({ width, height }) => width <= view.width && height <= view.height) ?? spans.at(-1);
  if (!span) return;
  const left = box.scrollLeft + span.x - view.x + (span.width - view.width) / 2;
  const top = box.scrollTop + span.y - view.y + (span.height - view.height) / 2;
  if (!box.centred || Math.hypot(left - box.centred.left, top - box.centred.top) > 2) box.scrollTo((box.centred = { left, top }));
}

function show(root, wanted) {
  morph(root, wanted);
  root.querySelectorAll("[data-centres]").forEach(centre);
}

// The browser's half of turning.py, for one answer of the server.
class Neighbours {
  constructor(root, key, { handled, neighbours }) {
    Object.assign(this, { root, key, handled: Number(handled), pages: unpack(neighbours) });
  }

  // Where each turn leads that the server has not answered yet. After any other event, only the server knows.
  distances() {
    const [distances, waiting] = [[], window.bpnnTab?.stored.outbox.filter(({ number }) => number > this.handled) ?? []];
    for (const { panel, name } of waiting) {
      if (panel !== this.key || !name.startsWith("turn ")) break;
      distances.push((distances.at(-1) ?? 0) + Number(name.slice(5)));
    }
    return distances;
  }

  async turn() {
    const [pages, distances] = [await this.pages, this.distances()];
    const beyond = distances.findIndex((distance) => !pages[distance]);
    const page = pages[distances.slice(0, beyond < 0 ? undefined : beyond).at(-1)];
    if (page && this.root.neighbours === this) show(this.root, parsed(page));
  }
}

const BOXES = "input:not([type=checkbox]), textarea";

// The clipboard's own interface needs https, which a classroom's laptop does not have.
function copy(button) {
  const source = button.parentElement.querySelector("code");
  getSelection().selectAllChildren(source);
  return { button, source, text: source.textContent, worked: document.execCommand("copy") };
}

// Also while the focus is nowhere in particular, as on a page that has just opened.
function pressShortcut(root, event) {
  const { target, key } = event;
  const isFree = target.contains(root) || (root.contains(target) && target.matches("button, [role=button], [type=checkbox]"));
  const button = [...root.querySelectorAll("[aria-keyshortcuts]")].find((one) => one.getAttribute("aria-keyshortcuts") === key);
  if (!button || !isFree || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  button.click();
}

export default function ({ data, parentElement }) {
  const root = parentElement.querySelector(".panel");
  const wanted = parsed(data.html);
  const packed = wanted.querySelector("[data-neighbours]");
  packed?.remove();
  root.neighbours = packed && new Neighbours(root, data.key, packed.dataset);
  // An answer to an earlier turn must not take the page back, even for a moment.
  if (root.neighbours?.distances().length && root.firstChild) root.neighbours.turn();
  else show(root, wanted);

  const isCurrent = () => data.handled >= (root.sent ?? 0);
  for (const box of root.querySelectorAll(BOXES)) {
    const refused = data.refused[box.name];
    if (refused === undefined) box.removeAttribute("aria-invalid");
    else box.setAttribute("aria-invalid", true);
    const text = refused ?? box.defaultValue;
    const isBusy = box === root.typing || (box === document.activeElement && box.matches("[data-live]") && root.sent);
    if (isCurrent() && !isBusy && box.value !== text) box.value = text;
  }
  if (isCurrent()) for (const tick of root.querySelectorAll("[type=checkbox]")) tick.checked = tick.defaultChecked;

  const send = (name, text = null) => (root.sent = window.bpnnTab?.send({ panel: data.key, name, text }));
  const commit = () => {
    const box = root.typing;
    root.typing = null;
    if (box) send(box.name, box.value);
  };
  // What is copied must include the last edit, so it waits for the server's answer to that.
  const copyWhenCurrent = () => {
    if (root.copying && isCurrent()) [root.copied, root.copying] = [!root.copying.disabled && copy(root.copying), null];
    // Every redraw wipes the tick, which should stay for as long as the text is the one that was copied.
    const { button, source, text, worked } = root.copied || {};
    if (button && source.textContent === text) button.dataset.copied = worked;
  };
  copyWhenCurrent();

  for (const dialog of root.querySelectorAll("dialog")) {
    if (!dialog.open && !root.closing && isCurrent()) dialog.showModal();
    dialog.oncancel = dialog.onsubmit = () => (root.closing = true); // "close" comes a moment later
    dialog.onclose = () => {
      commit();
      send("close");
      root.closing = false;
    };
  }

  root.onclick = ({ target }) => {
    const source = target.closest("[data-action], [data-copy]");
    if (!source) return;
    commit();
    if (source.dataset.reveals) document.querySelector(source.dataset.reveals).scrollIntoView({ behavior: "smooth" });
    if (source.dataset.action) send(source.dataset.action);
    else root.copying = source;
    copyWhenCurrent();
    if (source.matches('[data-action^="turn "]')) root.neighbours?.turn();
    const changed = root.querySelector(source.closest("[data-changes]")?.dataset.changes ?? ":not(*)");
    if (changed && getComputedStyle(changed).getPropertyValue("--comes-into-view")) changed.scrollIntoView();
  };
  root.onkeydown = (event) => {
    if (event.target.matches("[role=button]") && ["Enter", " "].includes(event.key)) {
      event.preventDefault();
      send(event.target.dataset.action);
    }
  };
  root.onkeyup = ({ key, target }) => key === "Enter" && target.matches("input") && root.querySelector(".main")?.click();
  root.oninput = ({ target }) => {
    if (target.type === "checkbox") return void send(target.name, target.checked ? "on" : "");
    if (root.typing !== target) commit();
    root.typing = target;
    clearTimeout(root.timer);
    if (target.matches("[data-live]")) root.timer = setTimeout(commit, 300);
  };
  root.onchange = commit;
  root.onpaste = (event) => {
    const text = event.clipboardData.getData("text");
    if (event.target.closest(".sheet") && /\S[\s;]+\S|\t/.test(text)) {
      event.preventDefault();
      root.typing = null;
      send(event.target.name, text);
    }
  };

  // Half-typed text is work too. It goes into the outbox when the page, or this panel, goes away.
  root.listening?.abort();
  const { signal } = (root.listening = new AbortController());
  root.addEventListener("focusout", commit, { signal });
  if (root.neighbours) addEventListener("keydown", (event) => pressShortcut(root, event), { signal });
  addEventListener("pagehide", commit, { signal });
  document.addEventListener("visibilitychange", commit, { signal });
  return () => {
    root.listening.abort();
    setTimeout(commit);
  };
}
