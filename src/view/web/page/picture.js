// The canvas. Pictures are decoded side by side, and painted in the order in which they came.

class Picture {
  /** @param {Element} parent */
  constructor(parent) {
    this.canvas = addElement(parent, "canvas", "canvas");
    this.canvas.width = this.canvas.height = 0;
    this.canvas.tabIndex = 0;
    this.canvas.setAttribute("role", "img");
    this.canvas.setAttribute("aria-label", "The program's picture");
    this.context = /** @type {CanvasRenderingContext2D} */ (
      this.canvas.getContext("2d", { alpha: false })
    );
    this.painted = Promise.resolve();
    this.sharp = false;
    this.delayMs = 0;
    this.frames = 0;
  }

  /**
   * Resolves once the picture is painted, or has proved unreadable.
   * @param {MessageReader} reader just after the picture's id
   * @param {boolean} lossless
   */
  paint(reader, lossless) {
    const [width, height, top, delayMs] = [0, 1, 2, 3].map(() => reader.number());
    const file = new Blob([reader.bytes()], { type: lossless ? "image/png" : "image/jpeg" });
    const decoded = createImageBitmap(file, { colorSpaceConversion: "none" }).catch(() => null);

    this.painted = this.painted.then(async () => {
      const bitmap = await decoded;
      if (!bitmap) return;
      if (this.canvas.width !== width || this.canvas.height !== height) {
        Object.assign(this.canvas, { width, height });
      }
      this.context.drawImage(bitmap, 0, top, width, lossless ? bitmap.height : height);
      this.sharp = lossless && top + bitmap.height === height;
      this.canvas.dataset.sharp = String(this.sharp);
      this.delayMs = delayMs;
      this.frames += lossless ? 0 : 1;
      bitmap.close();
    });
    return this.painted;
  }

  /**
   * The pixel under a point of the window. The picture is centred, and scaled to fit.
   * @param {number} x
   * @param {number} y
   */
  locate(x, y) {
    const { width, height } = this.canvas;
    const box = this.canvas.getBoundingClientRect();
    const density = Math.max(width / box.width, height / box.height) || 0;
    return {
      x: (x - box.left - box.width / 2) * density + width / 2,
      y: (y - box.top - box.height / 2) * density + height / 2,
    };
  }

  /** @param {string} name of the file, without its ending */
  save(name) {
    this.canvas.toBlob((file) => {
      if (!file) return;
      const link = document.createElement("a");
      link.href = URL.createObjectURL(file);
      link.download = `${name}.png`;
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    });
  }
}
