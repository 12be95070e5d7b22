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
    for (const { name } of [...old.attributes]) if (!node.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of node.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    morph(old, node);
  });
}

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".panel");
  const wanted = document.createElement("template");
  wanted.innerHTML = data.html;
  morph(root, wanted.content);
  for (const input of root.querySelectorAll("input")) {
    if (input !== root.typing && input.value !== input.defaultValue) input.value = input.defaultValue;
  }

  // Streamlit may merge quick changes into one, so each message repeats the events not yet handled.
  const send = (name, text = "") => {
    const waiting = (root.events ?? []).filter(({ number }) => number > data.handled);
    root.events = [...waiting, { number: Math.max(Date.now(), (waiting.at(-1)?.number ?? data.handled) + 1), name, text }];
    setStateValue("events", root.events);
  };
  root.onclick = ({ target }) => {
    const source = target.closest("[data-action]");
    if (source) send(source.dataset.action);
  };
  root.onkeydown = (event) => {
    if (event.target.matches("[role=button]") && ["Enter", " "].includes(event.key)) {
      event.preventDefault();
      send(event.target.dataset.action);
    }
  };
  root.onkeyup = ({ key, target }) => key === "Enter" && target.matches("input") && root.querySelector(".main")?.click();
  root.oninput = ({ target }) => (root.typing = target);
  root.onchange = ({ target }) => {
    root.typing = null;
    send(target.name, target.value);
  };
  root.onpaste = (event) => {
    const text = event.clipboardData.getData("text");
    if (event.target.closest(".sheet") && /\S[\s;]+\S|\t/.test(text)) {
      event.preventDefault();
      root.typing = null;
      send(event.target.name, text.slice(0, 20000));
    }
  };
}
