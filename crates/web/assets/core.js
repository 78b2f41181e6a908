// Draws the core on a canvas, row by row, and lets the reader zoom, drag and choose a cell.

/** @import { Tape } from "./tape.js" */

const GROUND = "#101218";
/** By a cell's mark. Blue against orange can be told apart with any kind of colour blindness. */
const COLOURS = ["#1c1f28", "#27587e", "#74c7ff", "#80500f", "#ffb63d"];
const SHAPE = 1000 / 640;
/** In CSS pixels. A cell of this width has room for its opcode. */
const WIDTH_FOR_TEXT = 30;
const DRAG_PIXELS = 6;

export class CoreView {
  #size = 1;
  #columns = 1;
  #rows = 1;
  #zoom = 1;
  /** The column and the row in the top left corner. */
  #corner = [0, 0];
  /** @type {{ x: number, y: number, corner: number[], hasMoved: boolean } | null} */
  #drag = null;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {{ choose: (address: number) => void, move: (cells: number) => void, redraw: () => void }} actions
   */
  constructor(canvas, actions) {
    this.canvas = canvas;
    canvas.addEventListener("pointerdown", (event) => {
      this.#drag = { x: event.clientX, y: event.clientY, corner: this.#corner, hasMoved: false };
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => this.#pan(event) && actions.redraw());
    canvas.addEventListener("pointercancel", () => (this.#drag = null));
    canvas.addEventListener("pointerup", (event) => {
      if (this.#drag?.hasMoved === false) actions.choose(this.#addressAt(event));
      this.#drag = null;
    });
    canvas.addEventListener("keydown", (event) => {
      const by = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -this.#columns, ArrowDown: this.#columns }[event.key];
      if (by === undefined || event.altKey) return;
      event.preventDefault();
      actions.move(by);
    });
  }

  /** @param {number} size */
  resize(size) {
    // Whole rows if the size allows, so that the picture wraps as the core does.
    const fewest = Math.ceil(Math.sqrt(size * SHAPE));
    this.#columns = Array.from({ length: fewest }, (_, more) => fewest + more).find((columns) => size % columns === 0) ?? fewest;
    [this.#size, this.#rows] = [size, Math.ceil(size / this.#columns)];
    this.#place(this.#corner);
  }

  /**
   * @param {number} zoom
   * @param {number} centre
   */
  zoom(zoom, centre) {
    this.#zoom = zoom;
    this.canvas.classList.toggle("zoomed", zoom > 1);
    this.#centre(centre);
  }

  /** @param {number} address */
  reveal(address) {
    if (!this.#spot(address)) this.#centre(address);
  }

  /**
   * @param {Tape} tape
   * @param {number | null} chosen
   */
  draw(tape, chosen) {
    const { canvas } = this;
    const [columns, rows] = this.#shown();
    // A whole number of pixels for each cell keeps the grid even.
    const pitch = Math.max(4, Math.ceil((canvas.clientWidth * devicePixelRatio) / columns));
    if (canvas.width !== pitch * columns || canvas.height !== pitch * rows) {
      [canvas.width, canvas.height] = [pitch * columns, pitch * rows];
    }
    const pen = canvas.getContext("2d");
    if (!pen) return;
    pen.fillStyle = GROUND;
    pen.fillRect(0, 0, canvas.width, canvas.height);
    this.#drawCells(pen, tape, pitch);
    this.#drawMarks(pen, tape, pitch, chosen);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Tape} tape
   * @param {number} pitch
   */
  #drawCells(pen, tape, pitch) {
    const [columns, rows] = this.#shown();
    const side = pitch - Math.ceil(pitch / 16);
    const first = this.#corner[1] * this.#columns + this.#corner[0];
    /** @param {(address: number, x: number, y: number) => unknown} visit */
    const each = (visit) => {
      for (let row = 0; row < rows; row++) {
        for (let column = 0; column < columns; column++) visit(first + row * this.#columns + column, column * pitch, row * pitch);
      }
    };
    const { marks } = tape.frame;
    COLOURS.forEach((colour, mark) => {
      pen.fillStyle = colour;
      each((address, x, y) => marks[address] === mark && pen.fillRect(x, y, side, side));
    });
    if (this.canvas.clientWidth / columns < WIDTH_FOR_TEXT) return;
    Object.assign(pen, { font: `${pitch * 0.3}px monospace`, textAlign: "center", textBaseline: "middle" });
    each((address, x, y) => {
      pen.fillStyle = marks[address] % 2 === 1 ? "#fff" : GROUND;
      if (marks[address] > 0) pen.fillText(tape.spell(address).slice(0, 3), x + side / 2, y + side / 2);
    });
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Tape} tape
   * @param {number} pitch
   * @param {number | null} chosen
   */
  #drawMarks(pen, tape, pitch, chosen) {
    // A mark is larger than a small cell, or it could not be found.
    const reach = Math.max(pitch / 2, 5 * devicePixelRatio);
    /** @type {(address: number, colour: string, trace: (x: number, y: number) => void) => void} */
    const mark = (address, colour, trace) => {
      const spot = this.#spot(address);
      if (!spot) return;
      pen.beginPath();
      trace((spot[0] + 0.47) * pitch, (spot[1] + 0.47) * pitch);
      Object.assign(pen, { strokeStyle: GROUND, lineWidth: 3.5 * devicePixelRatio }).stroke();
      Object.assign(pen, { strokeStyle: colour, lineWidth: 1.5 * devicePixelRatio }).stroke();
    };
    /** @type {(x: number, y: number) => void} */
    const frame = (x, y) => pen.rect(x - reach, y - reach, 2 * reach, 2 * reach);
    const { next } = tape;
    if (!tape.isOver) {
      for (const address of next.reads.subarray(0, next.readCount)) {
        mark(address, "#8dffb0", (x, y) => pen.arc(x, y, reach * 0.75, 0, 2 * Math.PI));
      }
      for (const address of next.writes.subarray(0, next.writeCount)) {
        mark(address, "#ff5d5d", (x, y) => {
          for (const slope of [reach, -reach]) {
            pen.moveTo(x - reach, y - slope);
            pen.lineTo(x + reach, y + slope);
          }
        });
      }
      mark(next.address, "#fff", frame);
    }
    if (chosen !== null) mark(chosen, "#ff6ff0", frame);
  }

  /** How many columns and rows can be seen. */
  #shown() {
    return [this.#columns, this.#rows].map((all) => Math.max(1, Math.round(all / this.#zoom)));
  }

  /**
   * A cell's column and row on the canvas, unless it cannot be seen.
   * @param {number} address
   */
  #spot(address) {
    const spot = [address % this.#columns, Math.floor(address / this.#columns)].map((at, axis) => at - this.#corner[axis]);
    return this.#shown().every((shown, axis) => spot[axis] >= 0 && spot[axis] < shown) ? spot : null;
  }

  /** @param {number} address */
  #centre(address) {
    const [columns, rows] = this.#shown();
    this.#place([(address % this.#columns) - (columns >> 1), Math.floor(address / this.#columns) - (rows >> 1)]);
  }

  /** @param {number[]} corner */
  #place(corner) {
    const shown = this.#shown();
    this.#corner = [this.#columns, this.#rows].map((all, axis) => Math.max(0, Math.min(all - shown[axis], corner[axis])));
  }

  /** @param {PointerEvent} event */
  #pan({ clientX, clientY }) {
    const drag = this.#drag;
    if (!drag || this.#zoom === 1) return false;
    const moved = [drag.x - clientX, drag.y - clientY];
    drag.hasMoved ||= Math.hypot(...moved) > DRAG_PIXELS;
    const pitch = this.canvas.clientWidth / this.#shown()[0];
    if (drag.hasMoved) this.#place(drag.corner.map((at, axis) => at + Math.round(moved[axis] / pitch)));
    return drag.hasMoved;
  }

  /** @param {PointerEvent} event */
  #addressAt({ offsetX, offsetY }) {
    const shares = [offsetX / this.canvas.clientWidth, offsetY / this.canvas.clientHeight];
    const [column, row] = this.#shown().map(
      (shown, axis) => this.#corner[axis] + Math.max(0, Math.min(shown - 1, Math.floor(shares[axis] * shown))),
    );
    return (row * this.#columns + column) % this.#size;
  }
}
