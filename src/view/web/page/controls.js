// The program's sliders, toggles and buttons, as HTML inputs.

const Kind = { slider: 0, toggle: 1, button: 2 };
const ECHO_MS = 600; // until then, the server may still report a value from before the user's

/**
 * @typedef {object} Definition
 * @property {string} label
 * @property {number} kind
 * @property {number} logarithmic
 * @property {number} low
 * @property {number} high
 * @property {number} step
 */

class Control {
  /**
   * @param {Element} parent
   * @param {Definition} definition
   * @param {(value: number) => void} operate
   */
  constructor(parent, definition, operate) {
    this.definition = definition;
    this.value = 0;
    this.timer = 0;
    const { label, kind, step } = definition;
    if (kind === Kind.button) {
      addElement(parent, "button", "button", label).onclick = () => operate(1);
      return;
    }

    const row = addElement(parent, "label", kind === Kind.slider ? "slider" : "toggle");
    addElement(row, "span", "label", label).title = label;
    const input = (this.input = addElement(row, "input", "input"));
    input.setAttribute("aria-label", label);
    input.type = kind === Kind.slider ? "range" : "checkbox";
    if (kind === Kind.slider) {
      const [min, max] = [this.placeOf(definition.low), this.placeOf(definition.high)];
      Object.assign(input, { min, max, step: step || "any" });
      this.output = addElement(row, "span", "value");
    }

    input.oninput = () => {
      const value = kind === Kind.slider ? this.valueAt(input.valueAsNumber) : +input.checked;
      operate(value);
      this.display(value);
      clearTimeout(this.timer);
      this.timer = window.setTimeout(() => {
        this.timer = 0;
        this.display(this.value);
      }, ECHO_MS);
    };
  }

  /** @param {number} value */
  placeOf(value) {
    return this.definition.logarithmic ? Math.log10(value) : value;
  }

  /** @param {number} place */
  valueAt(place) {
    return this.definition.logarithmic ? 10 ** place : place;
  }

  /** @param {number} value */
  display(value) {
    if (this.input && this.output) {
      const { low, high, step, logarithmic } = this.definition;
      const resolution = step || (logarithmic ? value : high - low) / 300;
      const digits = Math.ceil(Math.log10(Math.abs(value) / resolution)) + 1;
      this.input.valueAsNumber = this.placeOf(value);
      this.output.textContent = String(Number(value.toPrecision(clamp(digits, 2, 15))));
    } else if (this.input) {
      this.input.checked = value !== 0;
    }
  }

  /** @param {number} value the program's */
  update(value) {
    this.value = value;
    if (!this.timer) this.display(value);
  }
}

class Controls {
  /**
   * @param {Element} parent
   * @param {Send} send
   */
  constructor(parent, send) {
    this.element = addElement(parent, "fieldset", "controls");
    this.send = send;
    this.definitions = "";
    /** @type {Control[]} */
    this.controls = [];
  }

  /** @param {MessageReader} reader at the number of controls */
  update(reader) {
    const states = Array.from({ length: reader.number() }, () => {
      const label = reader.text();
      const [kind, logarithmic, low, high, step] = [0, 1, 2, 3, 4].map(() => reader.number());
      return { definition: { label, kind, logarithmic, low, high, step }, value: reader.number() };
    });

    const definitions = JSON.stringify(states.map((state) => state.definition));
    if (definitions !== this.definitions) {
      this.definitions = definitions;
      this.element.replaceChildren();
      this.controls = states.map(({ definition }, index) => {
        return new Control(this.element, definition, (to) => this.send(Ask.control, index + 1, to));
      });
    }
    states.forEach(({ value }, index) => this.controls[index].update(value));
  }
}
