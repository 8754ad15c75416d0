// The notebook's widget: a client whose messages go through anywidget's model.

/** @typedef {(content: object, buffers: DataView[]) => void} Listener */

/**
 * @typedef {object} Model
 * @property {(content: object, callbacks: undefined, buffers: ArrayBuffer[]) => void} send
 * @property {(event: string, listener: Listener) => void} on
 * @property {(event: string, listener: Listener) => void} off
 */

export default {
  /** @param {{ model: Model, el: HTMLElement }} view */
  render({ model, el }) {
    const client = new Client(el, (message) => model.send({}, undefined, [message]), true);
    /** @type {Listener} */
    const receive = (_content, buffers) => client.receive(buffers[0]);
    model.on("msg:custom", receive);
    client.greet();

    return () => {
      model.off("msg:custom", receive);
      client.dispose();
    };
  },
};
