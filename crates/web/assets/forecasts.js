// The workbench's forecasts and comparisons. The last one outlasts a reload.

import { ownKey } from "./account.js";
import { Latest, askSection, notify, part, sentence } from "./dom.js";
import { chosenHill } from "./rules.js";
import { recall, remember } from "./storage.js";
import { keepTried, watchTrial } from "./trials.js";

/** @import { Contender } from "./opponents.js" */

const STORED = ownKey("dynahill.forecast");

export class Forecasts {
  #asking = new Latest();
  /** The request that is under way. */
  #asked = "";
  /**
   * The draft that the shown forecast is of.
   * @type {string | null}
   */
  #shown = null;

  /**
   * @param {() => string} source Gives the editor's text.
   * @param {(query: URLSearchParams) => void} open Opens a row's bout.
   */
  constructor(source, open) {
    this.source = source;
    part("forecast").addEventListener("click", (event) => {
      const link = event.target instanceof Element && event.target.closest(".result a");
      if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      open(new URLSearchParams(link.search));
    });
    const stored = recall("sessionStorage", STORED);
    if (stored) this.#show(stored.source, stored.html);
  }

  /** @param {Contender} [second] What to compare the draft with. */
  async begin(second) {
    const first = { source: this.source() };
    const hill = chosenHill();
    const [route, request] = hill ? ["test", { ...first, hill }] : second ? ["comparison", { first, second }] : ["forecast", first];
    // The second click of a double click would begin it all again.
    if (JSON.stringify(request) === this.#asked) return;
    this.#asked = JSON.stringify(request);
    const signal = this.#asking.begin();
    notify("forecast-message", "");
    try {
      const html = await askSection(`/${route}${watchTrial(signal)}`, request, signal);
      this.#show(first.source, html);
      remember("sessionStorage", STORED, { source: first.source, html });
      this.compare();
      part("forecast-bar").scrollIntoView();
    } catch (error) {
      if (signal.aborted) return;
      notify("forecast-message", "error", `${sentence(error)} Your text is unchanged.`);
    }
    this.#asked = "";
    this.#asking.begin();
  }

  /** Takes away what was found under other rules. */
  clear() {
    this.#asking.begin();
    [this.#asked, this.#shown] = ["", null];
    part("forecast").replaceChildren();
    remember("sessionStorage", STORED, null);
    this.compare();
  }

  /** Warns if the forecast is of other code than the editor's. */
  compare() {
    part("forecast-stale").hidden = this.#shown === null || this.#shown === this.source();
  }

  /**
   * @param {string} source
   * @param {string} html
   */
  #show(source, html) {
    this.#shown = source;
    part("forecast").innerHTML = html;
    keepTried();
  }
}
