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

const BOXES = "input:not([type=checkbox]), textarea";

// The clipboard's own interface needs https, which a classroom's laptop does not have.
function copy(button) {
  const source = button.parentElement.querySelector("code");
  getSelection().selectAllChildren(source);
  return { button, source, text: source.textContent, worked: document.execCommand("copy") };
}

export default function ({ data, parentElement }) {
  const root = parentElement.querySelector(".panel");
  const wanted = document.createElement("template");
  wanted.innerHTML = data.html;
  morph(root, wanted.content);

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
    if (source.dataset.action) return void send(source.dataset.action);
    root.copying = source;
    copyWhenCurrent();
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
  addEventListener("pagehide", commit, { signal });
  document.addEventListener("visibilitychange", commit, { signal });
  return () => {
    root.listening.abort();
    setTimeout(commit);
  };
}
