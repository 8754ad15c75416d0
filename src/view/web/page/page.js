// The page: a client that fills the window, over a WebSocket that reconnects.

const LARGEST_SIZE = 8192; // VIA_SERVER_MAX_SIZE
const MOST_PIXELS = 8192 * 4320; // VIA_SERVER_MAX_PIXELS
const RETRY_MS = 1000;
const LONGEST_SILENCE_MS = 15_000; // the server pings every two seconds

class Page {
  constructor() {
    /** @type {WebSocket | null} */
    this.socket = null;
    this.watchdog = 0;
    this.size = [0, 0];
    this.client = new Client(document.body, (message) => this.transmit(message), false);
    this.client.onState = () => (document.title = this.client.title);
    this.client.picture.canvas.focus();

    // Of several viewers, the latest to arrive, resize or come back sets the size.
    const observer = new ResizeObserver(([entry]) => this.measure(entry));
    const inPixels = "devicePixelContentBoxSize" in ResizeObserverEntry.prototype;
    observer.observe(this.client.screen, inPixels ? { box: "device-pixel-content-box" } : {});
    window.addEventListener("focus", () => this.sendSize());
    this.connect();
  }

  /** @param {ArrayBuffer} message */
  transmit(message) {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(message);
  }

  /**
   * The browser's count of pixels is exact, but under emulation it ignores the density.
   * @param {ResizeObserverEntry} entry
   */
  measure({ contentRect, devicePixelContentBoxSize }) {
    const exact = devicePixelContentBoxSize?.[0];
    const size = [contentRect.width, contentRect.height].map((side) => side * devicePixelRatio);
    const agrees = exact && Math.abs(exact.inlineSize - size[0]) <= 1;
    this.size = agrees ? [exact.inlineSize, exact.blockSize] : size.map(Math.round);
    this.sendSize();
  }

  sendSize() {
    const [width, height] = this.size;
    if (width < 1 || height < 1) return;
    const longest = Math.max(width, height);
    const fit = Math.min(1, LARGEST_SIZE / longest, Math.sqrt(MOST_PIXELS / (width * height)));
    const sides = this.size.map((side) => Math.max(Math.floor(side * fit), 1));
    this.client.send(Ask.size, ...sides, clamp(devicePixelRatio * fit, 1, 8));
  }

  connect() {
    const socket = (this.socket = new WebSocket(`ws://${location.host}/${location.search}`));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.sendSize();
      this.client.greet();
    };
    socket.onmessage = (event) => {
      this.expectMessage();
      this.client.receive(new DataView(event.data));
    };
    socket.onclose = (event) => this.lose(event.reason);
    this.expectMessage();
  }

  // A link can die without closing.
  expectMessage() {
    clearTimeout(this.watchdog);
    this.watchdog = window.setTimeout(() => this.lose(""), LONGEST_SILENCE_MS);
  }

  /** @param {string} reason the server's, if it gave one */
  lose(reason) {
    clearTimeout(this.watchdog);
    if (this.socket) {
      this.socket.onmessage = this.socket.onclose = null;
      this.socket.close();
    }
    if (this.client.ended) return;

    const cause = reason
      ? `The server refused: ${reason}.`
      : "No connection. The job may have been killed, or the tunnel closed.";
    this.client.say(`${cause} Trying again\u2026`, false);
    setTimeout(() => this.connect(), RETRY_MS);
  }
}

new Page();
