// All the JavaScript that leans on how Streamlit's page works.

// Streamlit would add a history entry for every click, and on a change of page it can write the new page's link into
// the old page's entry. So its writes within a page are dropped. The function that is returned makes ours.
function takeOverTheAddress() {
  const write = (method, ...parts) => History.prototype[method].call(history, ...parts);
  for (const method of ["pushState", "replaceState"]) {
    history[method] = (state, title, address) => {
      const { pathname, search } = new URL(address ?? "", location);
      if (pathname !== location.pathname) write(method, state, title, address);
      else if (search === location.search) write(method, history.state, title, address);
    };
  }
  return (state, address) => write("replaceState", state, "", address);
}

function watchTheConnection(onChange) {
  const app = document.querySelector('[data-testid="stApp"]');
  const observer = new MutationObserver(() => onChange(app.dataset.testConnectionState === "CONNECTED"));
  observer.observe(app, { attributeFilter: ["data-test-connection-state"] });
}

// What Streamlit and the canvas leave undone for phones, keyboards and screen readers.
function mendThePage() {
  const all = (selector) => document.querySelectorAll(selector);
  const set = (selector, name, value) => all(`${selector}:not([${name}="${value}"])`).forEach((one) => one.setAttribute(name, value));
  // The canvas's own toolbar is unseen, but takes touches and tab stops. It is in a shadow tree, which our sheets miss.
  const noToolbar = Object.assign(document.createElement("style"), { textContent: ".dc-toolbar { display: none !important; }" });
  let isDue = false;
  const soon = () => (isDue ||= requestAnimationFrame(mend));
  function mend() {
    isDue = false;
    set('[data-testid="stExpandSidebarButton"]', "aria-label", "Menu");
    set('[data-testid="stSidebarCollapseButton"] button', "aria-label", "Close the menu");
    set('[data-testid="stSidebarNav"] :is(ul, li)', "role", "none"); // its groups break the list
    for (const host of all('[class*="st-key-canvas-"] [data-testid="stBidiComponentIsolated"]')) {
      if (!host.shadowRoot) soon();
      else if (!host.noToolbar?.isConnected) host.noToolbar = host.shadowRoot.appendChild(noToolbar.cloneNode(true));
    }
  }
  new MutationObserver(soon).observe(document.body, { subtree: true, childList: true });
  soon();
  addEventListener("click", ({ target }) => {
    if (target.closest('[data-testid="stSidebarNavLink"]')) all('[data-testid="stSidebarCollapseButton"] button')[0]?.click();
  });
}
