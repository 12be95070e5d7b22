// Traces a figure made of HTML and SVG into plain SVG shapes. Programs for slides know no CSS and no HTML inside SVG.

const SHARPNESS = 3; // pixels of a picture for each one on screen
const MARGIN = 8;
const LEAST_WIDTH = 480; // of a diagram, also if it comes from a phone
const SVG = "http://www.w3.org/2000/svg";
const COLOUR = /(?:rgba?|color)\([^)]*\)/;

function shape(name, attributes, ...children) {
  const element = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) if (value != null) element.setAttribute(key, typeof value === "number" ? +value.toFixed(3) : value);
  element.append(...children);
  return element;
}

const numbersIn = (text) => (text.match(/-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?/g) ?? []).map(Number);
const lengthOf = (text, whole) => (text.endsWith("%") ? (whole * parseFloat(text)) / 100 : parseFloat(text));
const placed = ({ x, y, width, height }, by = 0) => ({ x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by });

// A computed colour as the attributes of a fill or a stroke, or nothing if it cannot be seen.
function paint(kind, colour, opacity = 1) {
  const [red, green, blue, alpha = 1] = numbersIn(colour);
  if (blue === undefined || !(alpha * opacity)) return null;
  const hex = [red, green, blue].map((part) => Math.round(colour.startsWith("color") ? 255 * part : part).toString(16).padStart(2, "0"));
  return { [kind]: `#${hex.join("")}`, [`${kind}-opacity`]: alpha * opacity < 1 ? alpha * opacity : null };
}

const lettering = (style) => ({ "font-size": parseFloat(style.fontSize), "font-weight": style.fontWeight >= 600 ? "bold" : "normal" });

// The app's gradients go right, up or down, and are bands of plain colour.
function bands(style, box) {
  const [, repeats, angle] = style.backgroundImage.match(/^(repeating-)?linear-gradient\((?:(\d+)deg)?/) ?? [];
  const stops = [...style.backgroundImage.matchAll(new RegExp(`(${COLOUR.source}) ([^ ,)]+)`, "g"))];
  if (!style.backgroundImage.includes("linear") || !stops.length) return [];
  const width = lengthOf(style.backgroundSize.split(" ")[0].replace("auto", "100%"), box.width);
  const [x, whole] = [box.x + (box.width - width) / 2, angle === "90" ? width : box.height];
  let reached = 0;
  const places = stops.map((stop) => (reached = Math.max(reached, lengthOf(stop[2], whole))));
  const found = [];
  for (let start = 0; start < whole; start += (repeats && reached) || whole) {
    stops.forEach(([, colour], n) => {
      const [from, fill] = [start + (n && places[n]), paint("fill", colour)];
      const size = Math.min(whole, start + (places[n + 1] ?? (repeats ? reached : whole))) - from;
      const band = angle === "90" ? { x: x + from, width: size } : { x, width, y: box.y + (angle === "0" ? whole - from - size : from), height: size };
      if (fill && size > 0) found.push(shape("rect", { ...placed(box), ...band, ...fill }));
    });
  }
  return found;
}

// Background, picture, border, and any rings that were made with shadows.
function decoration(style, box, image) {
  const rx = Math.min(lengthOf(style.borderTopLeftRadius, box.width), box.width / 2, box.height / 2);
  const rounded = (by, colours) => colours && shape("rect", { ...placed(box, by), rx: rx ? Math.max(0, rx + by) : null, fill: "none", ...colours });
  const ring = (colour, width, way) => width && paint("stroke", colour) && rounded((way * width) / 2, { ...paint("stroke", colour), "stroke-width": width });
  const rings = [...style.boxShadow.matchAll(new RegExp(`(${COLOUR.source}) 0px 0px 0px ([\\d.]+)px( inset)?`, "g"))].reverse();
  const corners = style.clipPath.match(/^polygon\((.*)\)/)?.[1].split(", ").map((corner) => corner.split(" "));
  const points = corners?.map(([x, y]) => [box.x + lengthOf(x, box.width), box.y + lengthOf(y, box.height)]).join(" ");
  const fill = paint("fill", style.backgroundColor);
  return [
    points ? shape("polygon", { points, ...fill }) : rounded(0, fill),
    ...bands(style, box),
    image,
    ring(style.borderTopColor, parseFloat(style.borderTopWidth), -1),
    ...rings.map(([, colour, width, inset]) => ring(colour, +width, inset ? -1 : 1)),
  ].filter(Boolean);
}

function placeOfPicture(image, style, box) {
  const fit = Math.min(box.width / image.naturalWidth, box.height / image.naturalHeight);
  const [width, height] = style.objectFit === "contain" ? [fit * image.naturalWidth, fit * image.naturalHeight] : [box.width, box.height];
  return { x: box.x + lengthOf(style.objectPosition.split(" ")[0], box.width - width), y: box.y + (box.height - height) / 2, width, height };
}

// Enlarged here, because a program for slides would blur its pixels.
function picture(image, style, box) {
  const canvas = Object.assign(document.createElement("canvas"), { width: Math.ceil(SHARPNESS * box.width), height: Math.ceil(SHARPNESS * box.height) });
  const pen = Object.assign(canvas.getContext("2d"), { imageSmoothingEnabled: style.imageRendering !== "pixelated" });
  pen.drawImage(image, 0, 0, canvas.width, canvas.height);
  return linked(shape("image", box), canvas.toDataURL());
}

function linked(image, address) {
  image.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", address);
  return image;
}

// One text for each line that the browser has broken it into.
function words(node, style) {
  const [range, lines, upright] = [new Range(), [], style.writingMode.startsWith("vertical")];
  const boxOf = (start, end) => (range.setStart(node, start), range.setEnd(node, end), range.getBoundingClientRect());
  for (const { index, 0: letter } of node.data.matchAll(/\S/gu)) {
    const across = boxOf(index, index + letter.length)[upright ? "x" : "y"];
    if (!(Math.abs(across - lines.at(-1)?.across) < 5)) lines.push({ across, start: index });
    lines.at(-1).end = index + letter.length;
  }
  return lines.map(({ start, end }) => {
    const box = boxOf(start, end);
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    const place = { x, y: y + 0.35 * parseFloat(style.fontSize), "text-anchor": "middle", transform: upright ? `rotate(90 ${x} ${y})` : null };
    return { box, text: shape("text", { ...place, ...lettering(style), ...paint("fill", style.color) }, node.data.slice(start, end).replace(/\s+/g, " ")) };
  });
}

const GEOMETRY = { line: "x1 y1 x2 y2", rect: "x y width height rx", circle: "cx cy r", image: "x y width height", text: "x y dx" };

// Percentages become pixels, and the style becomes attributes.
function plainCopy(element, [across, down] = [1, 1]) {
  const style = getComputedStyle(element);
  const stroke = paint("stroke", style.stroke, style.strokeOpacity);
  const attributes = { fill: "none", ...paint("fill", style.fill, style.fillOpacity), "fill-rule": style.fillRule === "evenodd" ? "evenodd" : null, ...stroke };
  if (stroke) for (const name of ["width", "dasharray", "linecap", "linejoin"]) attributes[`stroke-${name}`] = style.getPropertyValue(`stroke-${name}`).replaceAll("px", "");
  for (const name of GEOMETRY[element.localName]?.split(" ").filter((name) => element.hasAttribute(name)) ?? []) {
    const length = element[name].baseVal;
    attributes[name] = (length[0] ?? length).value * (name.includes("y") ? down : across);
  }
  attributes.d = element.getAttribute("d")?.replace(/([a-df-z])([^a-df-z]*)/gi, (_, command, rest) => {
    const isDown = (n) => /v/i.test(command) || (n % 2 && !/h/i.test(command));
    return command + numbersIn(rest).map((value, n) => +(value * (isDown(n) ? down : across)).toFixed(2)).join(" ");
  });
  if (element.matches("image")) return linked(shape("image", attributes), element.href.baseVal);
  if (!element.matches("text, tspan")) return shape(element.localName, attributes);
  const parts = [...element.childNodes].map((part) => part.data ?? plainCopy(part));
  return shape(element.localName, { ...attributes, ...lettering(style), "text-anchor": style.textAnchor }, ...parts);
}

class Tracing {
  defined = shape("defs", {});
  boxes = []; // of all that can be seen

  define(element) {
    element.id = `part-${this.defined.childElementCount}`;
    return `url(#${this.defined.appendChild(element).id})`;
  }

  drawn(element) {
    const { a, b, c, d, e, f } = element.getScreenCTM();
    const keepsWidth = getComputedStyle(element).vectorEffect === "non-scaling-stroke"; // so its points are scaled instead
    const copy = plainCopy(element, keepsWidth ? [a, d] : [1, 1]);
    if (!copy.matches("image, [stroke], :not([fill=none])") || (copy.matches("line") && !copy.matches("[stroke]"))) return [];
    copy.setAttribute("transform", `matrix(${[...(keepsWidth ? [1, 0, 0, 1] : [a, b, c, d]), e, f].map((value) => +value.toFixed(4)).join(" ")})`);
    for (const where of ["marker-mid", "marker-end"].filter((name) => element.hasAttribute(name))) {
      const marker = element.ownerSVGElement.querySelector(element.getAttribute(where).slice(4, -1));
      const settings = { markerUnits: "userSpaceOnUse", overflow: "visible", orient: marker.getAttribute("orient") };
      copy.setAttribute(where, this.define(shape("marker", settings, plainCopy(marker.firstElementChild, [a, a]))));
    }
    if (!this.clipping) this.boxes.push(element.getBoundingClientRect());
    if (!copy.matches("text[stroke]")) return [copy];
    const inner = copy.cloneNode(true); // the stroke is a halo, which goes behind
    inner.removeAttribute("stroke");
    return [copy, inner];
  }

  laidOut(element, style) {
    const box = element.getBoundingClientRect();
    const shown = element.matches("img") && placeOfPicture(element, style, box);
    const own = decoration(style, box, shown && picture(element, style, shown));
    const clips = element.matches(".clip, svg.framed");
    if ((own.length || clips) && !this.clipping) this.boxes.push(shown && own.length === 1 ? shown : box);
    const outside = this.clipping;
    this.clipping ||= clips;
    const inside = [...element.childNodes].flatMap((node) => {
      if (node.nodeType !== Node.TEXT_NODE) return this.trace(node);
      return words(node, style).map(({ box, text }) => (this.clipping || this.boxes.push(box), text));
    });
    this.clipping = outside;
    return clips ? [...own, shape("g", { "clip-path": this.define(shape("clipPath", {}, shape("rect", placed(box)))) }, ...inside)] : [...own, ...inside];
  }

  trace(element) {
    if (element.nodeType !== Node.ELEMENT_NODE || element.matches("defs")) return [];
    const style = getComputedStyle(element);
    if (style.display === "none") return [];
    const turn = parseFloat(style.rotate);
    if (turn) element.style.rotate = "none"; // it is measured straight, and then turned as a whole
    const shapes = element.matches("path, line, rect, circle, image, text") ? this.drawn(element) : this.laidOut(element, style);
    if (!shapes.length || (!turn && style.opacity === "1")) return shapes;
    const { x, y, width, height } = element.getBoundingClientRect();
    return [shape("g", { opacity: style.opacity, transform: turn ? `rotate(${turn} ${x + width / 2} ${y + height / 2})` : null }, ...shapes)];
  }
}

// A copy, with any key to its colours. It gets its ancestors' classes, which its style depends on, but none of their layout.
async function onWhite(figure) {
  const width = Math.max(figure.getBoundingClientRect().width, figure.matches(".plot, .network") ? LEAST_WIDTH : 0);
  const key = figure.closest(".picture")?.closest(".scene")?.querySelector(".legend, .standings");
  const copy = Object.assign(document.createElement("div"), { style: `width:${width}px` });
  copy.append(...[figure, key ?? []].flat().map((part) => part.cloneNode(true)));
  copy.firstChild.style.width = "100%";
  let wrapped = copy;
  for (let above = figure.parentElement; above.closest(".panel"); above = above.parentElement) {
    const wrapper = Object.assign(document.createElement("div"), { className: above.className, style: "display:contents" });
    wrapper.append(wrapped);
    wrapped = wrapper;
  }
  const stage = Object.assign(document.createElement("div"), { className: "on-white", inert: true });
  stage.append(wrapped);
  await Promise.all([...stage.querySelectorAll("img")].map((image) => image.decode()));
  return [document.body.appendChild(stage), copy];
}

async function traced(figure) {
  const [[stage, copy], tracing] = [await onWhite(figure), new Tracing()];
  try {
    const shapes = tracing.trace(copy);
    const extreme = (pick, edge) => tracing.boxes.filter((box) => box.width || box.height).map(edge).reduce((a, b) => pick(a, b));
    const [x, y] = [extreme(Math.min, (box) => box.x) - MARGIN, extreme(Math.min, (box) => box.y) - MARGIN].map(Math.floor);
    const [width, height] = [extreme(Math.max, (box) => box.x + box.width) - x + MARGIN, extreme(Math.max, (box) => box.y + box.height) - y + MARGIN].map(Math.ceil);
    const paper = shape("rect", { x, y, width, height, fill: "#ffffff" });
    const svg = shape("svg", { width, height, viewBox: `${x} ${y} ${width} ${height}`, "font-family": getComputedStyle(stage).fontFamily }, tracing.defined, paper, ...shapes);
    return new XMLSerializer().serializeToString(svg);
  } finally {
    stage.remove();
  }
}

