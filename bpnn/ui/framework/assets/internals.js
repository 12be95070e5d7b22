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
