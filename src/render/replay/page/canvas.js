// Colours, and the few shapes that every view is drawn with.

/** @type {Map<string, string>} */
const colours = new Map();

/**
 * One of the style sheet's colours, as it is in the present theme.
 * @param {string} name
 */
export function colour(name) {
  if (!colours.has(name)) {
    const probe = document.body.appendChild(document.createElement("i"));
    probe.style.color = `var(--${name})`;
    colours.set(name, getComputedStyle(probe).color);
    probe.remove();
  }
  return colours.get(name) ?? "";
}

/** To be called when the theme changes. */
export function forgetColours() {
  colours.clear();
}

/** @param {string} css `#rrggbb` or `rgb(r, g, b)`. */
function channels(css) {
  const [digits, base] = css.startsWith("#") ? [/\w\w/g, 16] : [/\d+/g, 10];
  return (css.match(digits) ?? []).map((channel) => Number.parseInt(channel, base));
}

/**
 * A named colour with a share, from 0 to 1, of another. There are few enough shades to remember them.
 * @param {string} from
 * @param {string} to
 * @param {number} share
 */
export function mixed(from, to, share) {
  const shade = Math.round(share * 50) / 50;
  const key = `${from} ${to} ${shade}`;
  if (!colours.has(key)) {
    const theirs = channels(colour(to));
    colours.set(key, `rgb(${channels(colour(from)).map((own, at) => Math.round(own + (theirs[at] - own) * shade))})`);
  }
  return colours.get(key) ?? "";
}

/**
 * The colour of text on another.
 * @param {string} ground
 */
export function lettering(ground) {
  const [red, green, blue] = channels(ground);
  return colour(0.3 * red + 0.59 * green + 0.11 * blue > 140 ? "black" : "white");
}

/**
 * Clears a canvas and gives it the screen's resolution. Its pen then works in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
export function penOf(canvas, width, height) {
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.lineJoin = "round";
  pen.lineCap = "round";
  return pen;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {Point} centre
 * @param {number} size
 * @param {string} ink
 * @param {number} [width] The text is narrowed to this.
 */
export function write(pen, text, [x, y], size, ink, width) {
  pen.font = `500 ${size}px system-ui, sans-serif`;
  pen.fillStyle = ink;
  pen.fillText(text, x, y + 0.05 * size, width);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Point} centre
 * @param {number} radius
 * @param {string} fill
 */
export function disc(pen, [x, y], radius, fill) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = fill;
  pen.fill();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {[Point, Point][]} segments
 * @param {number} weight
 * @param {string} ink
 * @param {number[]} dashes
 */
export function strokes(pen, segments, weight, ink, dashes = []) {
  pen.beginPath();
  for (const [from, to] of segments) {
    pen.moveTo(...from);
    pen.lineTo(...to);
  }
  pen.lineWidth = weight;
  pen.strokeStyle = ink;
  pen.setLineDash(dashes);
  pen.stroke();
  pen.setLineDash([]);
}

/**
 * The segments of a line through some points.
 * @param {Point[]} points
 * @returns {[Point, Point][]}
 */
export function through(points) {
  return points.slice(1).map((point, before) => [points[before], point]);
}

/**
 * A segment with so much taken off each end.
 * @param {Point} from
 * @param {Point} to
 * @param {number} gap
 * @returns {[Point, Point]}
 */
export function shortened([fromX, fromY], [toX, toY], gap) {
  const share = gap / Math.max(Math.hypot(toX - fromX, toY - fromY), 1);
  const [x, y] = [(toX - fromX) * share, (toY - fromY) * share];
  return [
    [fromX + x, fromY + y],
    [toX - x, toY - y],
  ];
}

/**
 * The segments of an arrow.
 * @param {[Point, Point]} shaft
 * @param {number} size That of its head.
 * @returns {[Point, Point][]}
 */
export function arrow(shaft, size) {
  const [[fromX, fromY], [x, y]] = shaft;
  const back = Math.atan2(fromY - y, fromX - x);
  /** @type {(turn: number) => [Point, Point]} */
  const barb = (turn) => [shaft[1], [x + size * Math.cos(back + turn), y + size * Math.sin(back + turn)]];
  return [shaft, barb(0.55), barb(-0.55)];
}
