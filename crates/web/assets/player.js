// The clock that plays a round, forwards or backwards.

/** A round is never played so fast that it ends sooner, unless the reader chooses so for it. */
const LEAST_SECONDS = 6;

/**
 * The fastest of the speeds, up to the wanted one, at which a round can be seen.
 * @param {number[]} speeds Cycles a second, from the slowest.
 * @param {number} wanted
 * @param {number} cycles
 */
export function fittingSpeed(speeds, wanted, cycles) {
  return Math.max(speeds[0], ...speeds.filter((speed) => speed <= wanted && cycles / speed >= LEAST_SECONDS));
}

export class Player {
  /** 1 or -1 while it plays, and otherwise 0. */
  direction = 0;
  #animation = 0;

  /**
   * @param {() => number} rate Turns a second.
   * @param {(turns: number) => void} move
   */
  constructor(rate, move) {
    this.rate = rate;
    this.move = move;
  }

  /** @param {number} direction */
  play(direction) {
    this.pause();
    this.direction = direction;
    let [then, owed] = [performance.now(), 0];
    const tick = () => {
      const now = performance.now();
      // A tab that was hidden goes on from where it stood.
      owed += (Math.min(now - then, 250) / 1000) * this.rate();
      if (owed >= 1) this.move(direction * Math.floor(owed));
      [then, owed] = [now, owed % 1];
      if (this.direction !== 0) this.#animation = requestAnimationFrame(tick);
    };
    this.#animation = requestAnimationFrame(tick);
  }

  pause() {
    cancelAnimationFrame(this.#animation);
    this.direction = 0;
  }
}
