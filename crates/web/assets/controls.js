// The debugger's buttons, fields and keys.

import { KINDS } from "./breakpoints.js";
import { part, say, typed } from "./dom.js";

/** @import { Viewer } from "./viewer.js" */

const TEXT_FIELDS = "textarea, input:not([type=range], [type=number])";

/** @param {Viewer} viewer */
export function connect(viewer) {
  const [zoom, speed, follow, kind] = ["zoom", "speed", "follow", "break-kind"].map((id) => typed(id, HTMLSelectElement));
  const [scrub, cell, value] = ["scrub", "go-cell", "break-value"].map((id) => typed(id, HTMLInputElement));
  const breakAtChosen = (/** @type {string} */ kind) => viewer.chosen !== null && viewer.toggle({ kind, value: viewer.chosen, side: 0 });
  const zoomBy = (/** @type {number} */ steps) => {
    zoom.selectedIndex = Math.max(0, Math.min(zoom.length - 1, zoom.selectedIndex + steps));
    viewer.zoom(Number(zoom.value));
  };

  /**
   * A button's id, its key, and what both do.
   * @type {[string, string, () => unknown][]}
   */
  const actions = [
    ["start", "", () => viewer.seek(0)],
    ["end", "", () => viewer.seek(Infinity)],
    ["back", ",", () => viewer.step(-1)],
    ["step", ".", () => viewer.step(1)],
    ["own-back", "<", () => viewer.stepOwn(-1)],
    ["own-step", ">", () => viewer.stepOwn(1)],
    ["run-back", "[", () => viewer.run(-1)],
    ["run-on", "]", () => viewer.run(1)],
    ["rewind", "", () => viewer.play(-1)],
    ["play", "", () => viewer.play(1)],
    ["writer", "j", () => viewer.seekWriter()],
    ["break-cell", "b", () => breakAtChosen("cell")],
    ["break-cell-write", "w", () => breakAtChosen("cell-write")],
    ["unchoose", "Escape", () => viewer.choose(null)],
    ["", "+", () => zoomBy(1)],
    ["", "=", () => zoomBy(1)],
    ["", "-", () => zoomBy(-1)],
  ];
  for (const [id, , action] of actions) if (id) part(id).addEventListener("click", action);

  /** @type {(event: KeyboardEvent, fields: string) => boolean} */
  const isOurs = (event, fields) =>
    // AltGr, which some keyboards need for the brackets, arrives as both Ctrl and Alt.
    viewer.tape !== null && !event.metaKey && !(event.ctrlKey && !event.altKey) && !(event.target instanceof Element && event.target.matches(fields));
  document.addEventListener("keydown", (event) => {
    if (event.key === " " && isOurs(event, TEXT_FIELDS)) {
      event.preventDefault();
      if (!event.repeat) viewer.play(event.shiftKey ? -1 : 1);
      return;
    }
    const fields = `${TEXT_FIELDS}, [type=number]${/^[a-z]$/.test(event.key) ? ", select" : ""}`;
    const action = actions.find(([, key]) => key === event.key)?.[2];
    if (!action || !isOurs(event, fields)) return;
    event.preventDefault();
    action();
  });
  // Some browsers press the focused button when Space comes up.
  document.addEventListener("keyup", (event) => event.key === " " && isOurs(event, TEXT_FIELDS) && event.preventDefault());

  scrub.addEventListener("input", () => viewer.seek(scrub.valueAsNumber));
  zoom.addEventListener("change", () => zoomBy(0));
  speed.addEventListener("change", () => (viewer.wantedSpeed = Number(speed.value)));
  follow.addEventListener("change", () => {
    viewer.followed = follow.selectedIndex;
    viewer.choose(null);
  });
  part("queue-place").addEventListener("input", () => viewer.draw());
  addEventListener("resize", () => viewer.draw());
  for (const id of ["cells", "queue"]) {
    // The rows are replaced as the round plays, so a click would seldom end on the row that it began on.
    part(id).addEventListener("mousedown", ({ target }) => {
      const address = target instanceof Element && target.closest("[data-address]")?.getAttribute("data-address");
      if (address) viewer.choose(Number(address));
    });
  }
  part("go").addEventListener("submit", (event) => {
    event.preventDefault();
    viewer.choose(cell.valueAsNumber);
  });
  kind.addEventListener("change", () => (value.disabled = KINDS[kind.value].takes === null));
  part("break").addEventListener("submit", (event) => {
    event.preventDefault();
    const point = { kind: kind.value, value: value.valueAsNumber || 0, side: viewer.tape?.sides[viewer.followed] ?? 0 };
    say("break-fault", (!viewer.breakpoints.has(point) && viewer.toggle(point)) || "");
  });
}
