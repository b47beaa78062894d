// Colours, and the few shapes that every view is drawn with.

const style = getComputedStyle(document.documentElement);

/** @type {Map<string, string>} */
const colours = new Map();

/**
 * One of the style sheet's colours, as `#rrggbb`.
 * @param {string} name
 */
export function colour(name) {
  const found = colours.get(name) ?? style.getPropertyValue(`--${name}`).trim();
  colours.set(name, found);
  return found;
}

/** @param {string} hex */
function channels(hex) {
  return [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));
}

const shades = Array.from({ length: 64 }, (_, shade) => {
  const late = channels(colour("late"));
  const mixed = channels(colour("early")).map((early, at) => Math.round(early + ((late[at] - early) * shade) / 63));
  return `#${mixed.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
});

/**
 * The colour of a state that was visited this far through the search, from 0 to 1.
 * @param {number} share
 */
export function visitColour(share) {
  return shades[Math.round(share * (shades.length - 1))];
}

/**
 * The colour of text on another.
 * @param {string} ground
 */
export function lettering(ground) {
  const [red, green, blue] = channels(ground);
  return colour(0.3 * red + 0.59 * green + 0.11 * blue > 140 ? "ink" : "paper");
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
 * @param {number} [room] The text is narrowed to this width.
 */
export function write(pen, text, [x, y], size, ink, room) {
  pen.font = `500 ${size}px system-ui, sans-serif`;
  pen.fillStyle = ink;
  pen.fillText(text, x, y + 0.05 * size, room);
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
 */
export function strokes(pen, segments, weight, ink) {
  pen.beginPath();
  for (const [from, to] of segments) {
    pen.moveTo(...from);
    pen.lineTo(...to);
  }
  pen.lineWidth = weight;
  pen.strokeStyle = ink;
  pen.stroke();
}

/** @param {number} number */
export function grouped(number) {
  return number.toLocaleString("en");
}
