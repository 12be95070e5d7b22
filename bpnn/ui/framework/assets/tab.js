// The browser's half of tab.py. It keeps the tab's work in sessionStorage and in the address, and carries the panels'
// events to the server in order. An event stays in the outbox until the work that is stored includes it.

// The canvas reports a stroke 200 ms after its end. A click that comes sooner would overtake it, so it is put off.
function waitForTheCanvas() {
  let reported = 0;
  addEventListener("pointerup", ({ target, timeStamp }) => target.closest?.('[class*="st-key-canvas-"]') && (reported = timeStamp + 260), true);
  addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (!button || !event.isTrusted || event.timeStamp >= reported) return;
    event.stopPropagation();
    setTimeout(() => button.click(), reported - event.timeStamp);
  }, true);
}

const listeners = {}; // by name, each as Streamlit last gave it

class Tab {
  constructor(base) {
    this.name = `bpnn ${base}`;
    this.prefix = `${this.name}: `;
    this.stored = { token: "", values: {}, lines: {}, handled: 0, outbox: [] };
    try {
      Object.assign(this.stored, JSON.parse(sessionStorage.getItem(this.name)));
    } catch {} // where storage is forbidden, the address alone keeps the work
    this.pings = this.downloaded = this.written = 0;
    this.secret = new URLSearchParams(location.hash.slice(1)).get("key") ?? "";
    addEventListener("hashchange", () => location.hash.startsWith("#key=") && location.reload());
    addEventListener("storage", ({ key, newValue }) => {
      if (key?.startsWith(this.prefix)) this.send({ panel: "lasting", name: key.slice(this.prefix.length), text: newValue ?? "" });
    });
    waitForTheCanvas();
    mendThePage();
    this.embedding = new URLSearchParams([...new URLSearchParams(location.search)].filter(([name]) => name.startsWith("embed")));
    this.writeAddress = takeOverTheAddress();
    this.tokenChecked = this.giveUpACopiedToken();
    this.wait(Object.keys(this.stored.values).length > 0);
    watchTheConnection((connected) => (connected ? this.ping() : this.wait(true)));
    // Back can lead to work that a link has since replaced. Loading that entry afresh opens it as a link.
    addEventListener("popstate", ({ state }) => state?.line && state.line !== this.stored.lines[state.page] && location.reload());
    // These buttons turn into their opposite, so the second half of a double click would undo the first.
    addEventListener("click", (event) => event.detail > 1 && event.target.closest('[class*="st-key-once-"], [data-once]') && event.stopPropagation(), true);
  }

  // Duplicating a tab copies its storage. The runs and tables stay with the original, which answers here.
  async giveUpACopiedToken() {
    const channel = new BroadcastChannel(this.name);
    channel.onmessage = ({ data: { asked, taken } }) => {
      if (asked === this.stored.token) channel.postMessage({ taken: asked });
      if (taken === this.stored.token && !this.greeted) this.stored.token = "";
    };
    if (!this.stored.token) return;
    channel.postMessage({ asked: this.stored.token });
    await new Promise((resolve) => setTimeout(resolve, 60));
  }

  wait(waiting) {
    document.body.classList.toggle("waiting-for-the-server", waiting);
  }

  update(data) {
    if (data.id === this.data?.id && data.runs < this.data.runs) return; // the other listener has had later news
    this.data = data;
    if (!data.greeted) return void this.greet();
    const isNew = this.greeted !== `${data.id} ${data.page}`;
    this.greeted = `${data.id} ${data.page}`;
    const { stored } = this;
    Object.assign(stored, { token: data.token, values: data.values, handled: data.handled });
    stored.outbox = stored.outbox.filter(({ number }) => number > data.handled);
    const line = (stored.lines[data.page] ??= Math.random());
    this.store();
    this.writeForGood(data.writes);
    const last = location.pathname.slice(data.base.length).split("/").at(-1);
    if ((data.pages.includes(last) ? last : "home") === data.page) {
      this.writeAddress({ page: data.page, line }, data.query ? `?${data.query}` : location.pathname);
    }
    if (isNew || data.ping === this.pings) this.wait(false);
    if (data.download?.number > this.downloaded) this.download(data.download);
    else if (isNew && stored.outbox.length) this.flush();
  }

  // A line is one run of work on a page. An address that is not on the stored line is a link that has been opened.
  async greet() {
    await this.tokenChecked;
    const { stored, data } = this;
    const opens_link = data.has_link && !this.greeted && !(history.state?.line && history.state.line === stored.lines[data.page]);
    if (opens_link) {
      delete stored.lines[data.page];
      stored.outbox = [];
    }
    const { token, values, handled } = stored;
    this.downloaded = this.written = 0;
    const [lasting, secret] = [this.keptForGood(), this.secret];
    listeners.tab.setTriggerValue("hello", { id: data.id, token, values, handled, opens_link, lasting, secret, embedding: `${this.embedding}` });
  }

  send(event) {
    const { stored, data } = this;
    const number = (stored.outbox.at(-1)?.number ?? stored.handled) + 1;
    stored.outbox.push({ number, page: data.page, ...event });
    this.store();
    if (data.greeted) this.flush(stored.outbox.every(({ name }) => name.startsWith("turn ")) ? listeners.turns : undefined);
    return number;
  }

  // Streamlit may merge quick messages into one, so each repeats the events that are still waiting.
  flush(listener = listeners.tab) {
    listener.setStateValue("message", { id: this.data.id, events: this.stored.outbox, ping: this.pings, downloaded: this.downloaded, written: this.written });
  }

  ping() {
    this.pings += 1;
    this.flush();
  }

  store() {
    try {
      sessionStorage.setItem(this.name, JSON.stringify(this.stored));
    } catch {}
  }

  keptForGood() {
    try {
      const own = Object.entries(localStorage).filter(([key]) => key.startsWith(this.prefix));
      return Object.fromEntries(own.map(([key, text]) => [key.slice(this.prefix.length), text]));
    } catch {
      return {};
    }
  }

  writeForGood(writes) {
    const news = Object.entries(writes).filter(([, [number]]) => number > this.written);
    for (const [name, [number, text]] of news) {
      this.written = Math.max(this.written, number);
      try {
        if (text) localStorage.setItem(this.prefix + name, text);
        else localStorage.removeItem(this.prefix + name);
      } catch {
        document.body.classList.add("cannot-keep");
      }
    }
  }

  async download({ number, name, gzipped }) {
    this.downloaded = number;
    const bytes = new Blob([Uint8Array.from(atob(gzipped), (letter) => letter.charCodeAt(0))]);
    const file = await new Response(bytes.stream().pipeThrough(new DecompressionStream("gzip"))).blob();
    const href = URL.createObjectURL(new Blob([file], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
    this.flush();
  }
}

export default function (component) {
  const { listener: name, tab: data } = component.data;
  listeners[name] = component;
  if (data) (window.bpnnTab ??= new Tab(data.base)).update(data);
  if (name !== "turns") return;
  // Streamlit drops what was sent to a part of the page that has since gone.
  return () => {
    if (listeners.turns === component) delete listeners.turns;
    setTimeout(() => listeners.turns || (window.bpnnTab?.stored.outbox.length && window.bpnnTab.flush()));
  };
}
