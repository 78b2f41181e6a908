// Draws the core on a canvas, row by row.

/** @import { Frame } from "./tape.js" */

const GROUND = "#101218";
/** By a cell's mark. Blue against orange can be told apart with any kind of colour blindness. */
const COLOURS = ["#1c1f28", "#27587e", "#74c7ff", "#80500f", "#ffb63d"];
const SHAPE = 1000 / 640;

export class CoreView {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {number} size
   */
  constructor(canvas, size) {
    this.canvas = canvas;
    this.size = size;
    // Whole rows, so that the picture wraps as the core does.
    this.columns = Math.ceil(Math.sqrt(size * SHAPE));
    while (size % this.columns !== 0) this.columns += 1;
    this.rows = size / this.columns;
  }

  /**
   * @param {Frame} frame
   * @param {number | null} chosen The cell under the pointer.
   */
  draw(frame, chosen) {
    const { canvas, columns } = this;
    // A whole number of pixels for each cell keeps the grid even.
    const pitch = Math.max(4, Math.ceil((canvas.clientWidth * devicePixelRatio) / columns));
    if (canvas.width !== pitch * columns || canvas.height !== pitch * this.rows) {
      [canvas.width, canvas.height] = [pitch * columns, pitch * this.rows];
    }
    const pen = canvas.getContext("2d");
    if (!pen) return;
    const side = pitch - Math.ceil(pitch / 16);
    /** @type {(address: number) => [number, number, number, number]} */
    const box = (address) => [(address % columns) * pitch, Math.floor(address / columns) * pitch, side, side];

    pen.fillStyle = GROUND;
    pen.fillRect(0, 0, canvas.width, canvas.height);
    COLOURS.forEach((colour, wanted) => {
      pen.fillStyle = colour;
      frame.marks.forEach((mark, address) => mark === wanted && pen.fillRect(...box(address)));
    });
    pen.strokeStyle = "#fff";
    pen.lineWidth = Math.max(1.5, pitch / 16);
    frame.turns.forEach((turns, warrior) => {
      if (turns > 0 && frame.processes[warrior] > 0) pen.strokeRect(...box(frame.last[4 * warrior]));
    });
    pen.strokeStyle = "#ff6f9c";
    if (chosen !== null) pen.strokeRect(...box(chosen));
  }

  /** @param {PointerEvent} event */
  addressAt({ offsetX, offsetY }) {
    /** @type {(share: number, count: number) => number} */
    const index = (share, count) => Math.max(0, Math.min(count - 1, Math.floor(share * count)));
    const row = index(offsetY / this.canvas.clientHeight, this.rows);
    return row * this.columns + index(offsetX / this.canvas.clientWidth, this.columns);
  }
}
