// The address changes with every click. Those changes replace the current history entry instead of adding one,
// so that the Back button still leads to the previous page.

export default function () {
  if (history.bpnnReplaces) return;
  history.bpnnReplaces = true;
  const push = history.pushState.bind(history);
  history.pushState = (state, title, address) => {
    const samePage = new URL(address, location).pathname === location.pathname;
    return samePage ? history.replaceState(state, title, address) : push(state, title, address);
  };
}
