// Keeps the address bar current. Streamlit would add a history entry for every click, and on a change of page it can
// write the new page's link into the old page's entry. So its writes within a page are dropped, and made here.

export default function ({ data }) {
  const write = (method, ...parts) => History.prototype[method].call(history, ...parts);
  for (const method of ["pushState", "replaceState"]) {
    history[method] = (state, title, address) => {
      const { pathname, search } = new URL(address ?? "", location);
      if (pathname !== location.pathname || search === location.search) write(method, state, title, address);
    };
  }
  const last = location.pathname.split("/").at(-1);
  if ((data.pages.includes(last) ? last : "home") === data.page) write("replaceState", {}, "", `?${data.query}`);
}
