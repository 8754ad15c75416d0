// The messages of ../protocol.h. The build joins this folder's scripts, so they share one scope.

const Ask = { hello: 0, receipt: 1, size: 2, control: 3, pointer: 4, wheel: 5, key: 6 };
const Reply = { state: 0, ping: 1, jpeg: 2, png: 3, end: 4 };

/** @typedef {(kind: number, ...fields: number[]) => void} Send */

class MessageReader {
  /** @param {DataView} message */
  constructor(message) {
    this.message = message;
    this.offset = 0;
  }

  number() {
    this.offset += 8;
    return this.message.getFloat64(this.offset - 8, true);
  }

  bytes(size = this.message.byteLength - this.offset) {
    this.offset += size;
    return new Uint8Array(this.message.buffer, this.message.byteOffset + this.offset - size, size);
  }

  text() {
    return new TextDecoder().decode(this.bytes(this.number()));
  }
}

/**
 * Appends a new element. Its text is never read as HTML.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {string} name its class, after "viaduct-"
 */
function addElement(parent, tag, name, text = "") {
  const element = document.createElement(tag);
  element.className = `viaduct-${name}`;
  element.textContent = text;
  return parent.appendChild(element);
}

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
