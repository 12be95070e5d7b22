// The browser's half of drag.py. It shows the frame nearest to the finger, and sends one event on release.
// That frame stays up until the server's answer replaces it.

const KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ENDS = { Home: 0, End: 1 }; // of a slider
const CONTENT = { text: "textContent", html: "innerHTML" };
const TREMBLE = 3; // pixels that a tap may move
const PLAY_SECONDS = 5;

const dot = (a, b) => a[0] * b[0] + a[1] * b[1];
const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];
const placeOf = ({ origin, axes }, at) => origin.map((start, d) => axes.reduce((sum, { stride }, n) => sum + at[n] * stride[d], start));
const restingAt = ({ axes }) => axes.map(({ at }) => at);
const nearest = ({ origin, axes }, place) =>
  axes.map(({ stops, stride }) => Math.max(0, Math.min(stops.length - 1, dot(minus(place, origin), stride) / dot(stride, stride))));

// Returns what undoes it.
function write(element, name, value) {
  if (name in CONTENT) {
    const old = [...element.childNodes];
    element[CONTENT[name]] = value;
    return () => element.replaceChildren(...old);
  }
  if (name === "value") {
    element.value = value;
    return () => (element.value = element.defaultValue);
  }
  const attribute = name.startsWith("--") ? "style" : name;
  const old = element.getAttribute(attribute);
  if (attribute === "style") element.style.setProperty(name, value);
  else element.setAttribute(name, value);
  return () => (old === null ? element.removeAttribute(attribute) : element.setAttribute(attribute, old));
}

class Scene {
  handles = {};
  moves = new Set(); // the one under way, and those that the server has not answered yet
  answered = []; // they still tell where a handle is, until the answer's frames have been unpacked
  undo = [];

  constructor(root) {
    this.root = root;
  }

  // The panel has just put the server's picture over ours.
  async refresh() {
    const { run, handled, handles } = this.root.dataset;
    if (run === this.run) return;
    [this.run, this.undo] = [run, []];
    this.answered.push(...[...this.moves].filter((move) => move.sent <= Number(handled)));
    for (const move of this.answered) this.moves.delete(move);
    this.paint();
    const unpacked = await unpack(handles);
    if (run !== this.run) return;
    [this.handles, this.answered] = [unpacked, []];
    for (const move of this.moves) move.follow?.();
    this.paint();
    for (const [name, { replay, axes }] of Object.entries(unpacked)) {
      if (!replay || replay.occasion === this.occasion) continue;
      this.occasion = replay.occasion;
      const isIdle = [...this.moves].every((move) => move === this.playing);
      if (replay.seconds && isIdle && !matchMedia("(prefers-reduced-motion)").matches) this.play(name, 0, axes[0].at, replay.seconds, false);
    }
  }

  paint() {
    while (this.undo.length) this.undo.pop()();
    const all = (selector) => document.querySelectorAll(selector);
    const put = (element, name, value) => this.undo.push(write(element, name, value));
    const figures = {};
    for (const move of this.moves) {
      const handle = this.handles[move.name];
      if (!handle || !move.place) continue;
      const between = nearest(handle, move.place);
      const at = between.map(Math.round);
      const stale = new Set(all(".exact"));
      for (const [slot, name, shape, values] of handle.tracks) {
        const value = values[shape.reduce((index, size, n) => index * size + Math.min(at[n], size - 1), 0)];
        if (name === "figure") figures[slot] = value;
        for (const element of all(`[data-slot="${slot}"]`)) {
          put(element, name, value);
          stale.delete(element);
        }
      }
      const [x, y] = placeOf(handle, move.sent ? at : between);
      for (const element of all(`[data-follows="${move.name}"]`)) {
        if (handle.axes.some(({ stride }) => stride[0])) put(element, "--x", x);
        if (handle.axes.some(({ stride }) => stride[1])) put(element, "--y", y);
      }
      for (const element of stale) put(element, "data-waiting", "");
      put(this.root, "data-moving", move === this.playing ? "by itself" : "by hand");
    }
    for (const chart of all(".chart")) chart.follow?.(this.root, figures);
  }

  begin(name, place) {
    this.stop();
    const move = { name, place };
    this.moves.add(move);
    return move;
  }

  end(move, counts) {
    const handle = this.handles[move.name];
    if (counts && handle && move.place) {
      const values = nearest(handle, move.place).map((at, n) => handle.axes[n].stops[Math.round(at)]);
      move.sent = window.bpnnTab?.send({ panel: this.root.dataset.panel, name: `${move.name}=${values.join(" ")}`, text: null });
    }
    if (!move.sent) this.moves.delete(move);
    this.paint();
  }

  // Where the student sees the handle, which may be ahead of the server.
  shownAt(name) {
    const last = [...this.answered, ...this.moves].findLast((move) => move.name === name && move.place);
    return last ? nearest(this.handles[name], last.place).map(Math.round) : restingAt(this.handles[name]);
  }

  drag(element, down) {
    const [name, jumps] = [element.dataset.drag, "jumps" in element.dataset];
    const [area, move] = [element.closest("[data-area]"), this.begin(name)];
    const under = ({ clientX, clientY }) => {
      const { left, top, width, height } = area.getBoundingClientRect();
      return [(1000 * (clientX - left)) / width, (1000 * (clientY - top)) / height];
    };
    let grip = jumps ? [0, 0] : null;
    let latest = jumps && down.pointerType === "mouse" ? down : null; // a finger may mean to scroll
    // A quick hand can be here before the frames have been unpacked.
    move.follow = () => {
      if (!latest || !this.handles[name]) return;
      grip ??= minus(under(down), placeOf(this.handles[name], this.shownAt(name)));
      move.place = minus(under(latest), grip);
      this.paint();
    };
    const listening = new AbortController();
    const on = (type, act) =>
      addEventListener(type, (event) => (event.pointerId ?? down.pointerId) === down.pointerId && act(event), { signal: listening.signal });
    const finish = (counts) => {
      listening.abort();
      move.follow = null;
      this.end(move, counts);
    };
    on("pointermove", (event) => {
      if (latest || Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) >= TREMBLE) latest = event;
      move.follow();
    });
    on("pointerup", (event) => {
      if (jumps) latest = event;
      move.follow();
      finish(true);
    });
    on("pointercancel", () => finish(false));
    on("keydown", ({ key }) => key === "Escape" && finish(false));
    area.querySelector(`[data-drag="${name}"][tabindex]`)?.focus({ preventScroll: true, focusVisible: false });
    move.follow();
  }

  // A key that is held moves the picture, and its release sends the result.
  nudge(name, key) {
    const handle = this.handles[name];
    if (!handle) return;
    if (this.keyed?.name !== name) this.releaseKey();
    this.stop();
    const at = this.shownAt(name).map((from, n) => {
      if (key in ENDS) return ENDS[key] * (handle.axes[n].stops.length - 1);
      const direction = KEYS[key];
      const along = Math.sign(dot(direction, handle.axes[n].stride));
      const way = along || (handle.axes.length > 1 ? 0 : direction[0] - direction[1]);
      return way > 0 ? Math.floor(from + 1e-6) + 1 : way < 0 ? Math.ceil(from - 1e-6) - 1 : from;
    });
    (this.keyed ??= this.begin(name)).place = placeOf(handle, at);
    this.paint();
  }

  releaseKey() {
    if (this.keyed) this.end(this.keyed, true);
    this.keyed = null;
  }

  play(name, first, last, seconds, counts) {
    const [move, began] = [this.begin(name), performance.now()];
    this.playing = Object.assign(move, { counts });
    const tick = () => {
      if (this.playing !== move) return;
      const done = Math.min(1, (performance.now() - began) / (1000 * seconds));
      if (!this.root.isConnected || !this.handles[name]) return void ((move.counts = false), this.stop());
      move.place = placeOf(this.handles[name], [first + done * (last - first)]);
      this.paint();
      if (done < 1) requestAnimationFrame(tick);
      else this.stop();
    };
    tick();
  }

  playOrPause(name) {
    if (this.playing?.counts) return this.stop();
    this.stop();
    if (!this.handles[name]) return;
    const [last, [at]] = [this.handles[name].axes[0].stops.length - 1, this.shownAt(name)];
    const first = at < last ? at : 0;
    this.play(name, first, last, PLAY_SECONDS * (1 - first / last), true);
  }

  stop() {
    const move = this.playing;
    this.playing = null;
    if (move) this.end(move, move.counts);
  }
}

function listen() {
  const sceneOf = (element) => {
    const root = element.closest?.(".scene");
    return root && (root.scene ??= new Scene(root));
  };
  const on = (type, selector, act) =>
    addEventListener(type, (event) => {
      const element = event.target.closest?.(`.scene :is(${selector})`);
      if (element) act(sceneOf(element), element, event);
    }, true);

  on("pointerdown", "[data-drag]", (scene, element, event) => event.isPrimary && !event.button && scene.drag(element, event));
  on("mousedown", "[data-drag]", (scene, element, event) => event.preventDefault()); // or it would select text
  on("keydown", "[data-drag]", (scene, element, event) => {
    const isOurs = event.key in KEYS || (event.key in ENDS && element.matches("[role=slider]"));
    if (!isOurs || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    scene.nudge(element.dataset.drag, event.key);
  });
  for (const type of ["keyup", "focusout"]) on(type, "[data-drag]", (scene) => scene.releaseKey());
  on("click", "[data-plays]", (scene, element) => scene.playOrPause(element.dataset.plays));
  on("click", "[data-action]", (scene) => scene.stop());
  on("focusin", "input", (scene) => scene.stop());

  const refresh = () => document.querySelectorAll(".scene").forEach((root) => sceneOf(root).refresh());
  new MutationObserver(refresh).observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-run"] });
  refresh();
  return true;
}

export default function () {
  window.bpnnDrag ??= listen();
}
