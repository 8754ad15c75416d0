// Mouse, touch and keys. One finger drags as the left button does; two pan, and pinch to zoom.

const MOVE_PERIOD_MS = 8;
const NOTCHES_FOR_DOUBLING = 5;
const WHEEL_UNITS_IN_A_NOTCH = [100, 3, 1]; // pixels, lines and pages
const RIGHT_BUTTON = 2;
const FIRST_FUNCTION_KEY = 0x110101;

/** @type {Record<string, number | undefined>} */
const NAMED_KEYS = {
  ArrowLeft: 0x110000,
  ArrowRight: 0x110001,
  ArrowUp: 0x110002,
  ArrowDown: 0x110003,
};

/**
 * The via_key or the character, or 0 for a key that stays the browser's. Escape does: people press
 * it to leave the full screen, and it would end the job.
 * @param {KeyboardEvent} event
 */
function keyOf(event) {
  const shortcut = event.ctrlKey || event.metaKey || event.altKey;
  if (shortcut && !event.getModifierState("AltGraph")) return 0;
  if (/^F([1-4]|[6-9]|10)$/.test(event.key)) {
    return FIRST_FUNCTION_KEY + Number(event.key.slice(1)) - 1;
  }
  return NAMED_KEYS[event.key] ?? ([...event.key].length === 1 ? event.key.codePointAt(0) ?? 0 : 0);
}

class Input {
  /**
   * @param {Picture} picture
   * @param {Send} send
   * @param {boolean} embedded in a longer page, which keeps the wheel until a click
   */
  constructor(picture, send, embedded) {
    this.picture = picture;
    this.send = send;
    this.embedded = embedded;
    /** @type {Map<number, PointerEvent>} */
    this.fingers = new Map();
    this.spread = 0;
    this.buttons = 0;
    /** @type {number[] | null} */
    this.unsentPointer = null;
    this.unsentNotches = 0;
    this.timer = 0;

    const canvas = picture.canvas;
    for (const type of /** @type {const} */ (["down", "move", "up", "cancel", "leave"])) {
      canvas.addEventListener(`pointer${type}`, (event) => this.onPointer(event));
    }
    canvas.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    canvas.addEventListener("keydown", (event) => this.onKey(event));
    canvas.addEventListener("contextmenu", (event) => this.consume(event));
  }

  /** @param {Event} event */
  consume(event) {
    event.preventDefault();
    event.stopPropagation();
  }

  flush() {
    if (this.unsentPointer) this.send(Ask.pointer, ...this.unsentPointer);
    if (this.unsentNotches) this.send(Ask.wheel, clamp(this.unsentNotches, -100, 100));
    this.unsentPointer = null;
    this.unsentNotches = 0;
  }

  // The first movement goes at once, and those that follow are merged.
  flushSoon() {
    if (this.timer || !(this.unsentPointer || this.unsentNotches)) return;
    this.flush();
    this.timer = window.setTimeout(() => {
      this.timer = 0;
      this.flushSoon();
    }, MOVE_PERIOD_MS);
  }

  /** @type {(x: number, y: number, buttons: number, shift: boolean, over: boolean) => void} */
  point(clientX, clientY, buttons, shift, over) {
    const { width, height } = this.picture.canvas;
    const { x, y } = this.picture.locate(clientX, clientY);
    const inside = over && x >= 0 && y >= 0 && x < width && y < height;
    const changed = buttons !== this.buttons;
    if (changed) this.flush();
    this.buttons = buttons;
    this.unsentPointer = [clamp(x, -1e6, 1e6), clamp(y, -1e6, 1e6), buttons, +shift, +inside];
    if (changed) this.flush();
    else this.flushSoon();
  }

  /** @param {PointerEvent} event */
  onPointer(event) {
    if (event.type === "pointerdown") {
      this.picture.canvas.setPointerCapture(event.pointerId);
      this.picture.canvas.focus({ preventScroll: true });
    }
    if (event.pointerType === "touch") return this.onTouch(event);
    const over = event.type !== "pointerleave" && event.type !== "pointercancel";
    this.point(event.clientX, event.clientY, event.buttons & 7, event.shiftKey, over);
  }

  /** @param {PointerEvent} event */
  onTouch(event) {
    if (event.type === "pointerleave") return;
    if (event.buttons) this.fingers.set(event.pointerId, event);
    else this.fingers.delete(event.pointerId);

    const [first, second] = this.fingers.values();
    if (!second) {
      this.spread = 0;
      const { clientX, clientY } = first ?? event;
      return this.point(clientX, clientY, first ? 1 : 0, false, true);
    }
    const spread = Math.hypot(first.clientX - second.clientX, first.clientY - second.clientY);
    if (this.spread && spread) {
      this.unsentNotches += NOTCHES_FOR_DOUBLING * Math.log2(spread / this.spread);
    }
    this.spread = spread;
    const x = (first.clientX + second.clientX) / 2;
    const y = (first.clientY + second.clientY) / 2;
    this.point(x, y, RIGHT_BUTTON, false, true);
  }

  /** @param {WheelEvent} event */
  onWheel(event) {
    if (this.embedded && !this.picture.canvas.matches(":focus")) return;
    this.consume(event);
    this.unsentNotches -= event.deltaY / WHEEL_UNITS_IN_A_NOTCH[event.deltaMode];
    this.flushSoon();
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const key = keyOf(event);
    const leaves = event.key === "Escape" || (event.key === "Enter" && event.shiftKey);
    if (this.embedded && leaves) return this.picture.canvas.blur();
    if (!key) return;
    this.consume(event);
    this.send(Ask.key, key);
  }
}
