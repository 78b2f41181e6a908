// The workbench page: where drafts come from and go to, and the buttons that start a fight.

import { Desk } from "./desk.js";
import { ask, connectMenu, make, notify, part, sentence, typed } from "./dom.js";
import { Drafts } from "./drafts.js";
import { Fights } from "./fights.js";
import { Opponents, sample } from "./opponents.js";
import { nameOf } from "./redcode.js";
import { connectSearch } from "./search.js";

const BLANK = ";redcode-94\n;name Untitled\n;author \n;assert CORESIZE == 8000\n\n";

const drafts = new Drafts();
const opponents = new Opponents(drafts);
const fights = new Fights(() => typed("source", HTMLTextAreaElement).value);
const desk = new Desk(drafts, firstWarrior, () => {
  opponents.draw();
  fights.compare();
});
const fightForm = typed("fight", HTMLFormElement);
const fileField = typed("file", HTMLInputElement);

function firstWarrior() {
  return { ...drafts.create(sample("first-warrior") ?? ""), step: 0 };
}

/** @param {string} source */
function startFrom(source) {
  desk.open(drafts.create(source));
}

/**
 * @param {number | string} id
 * @param {(warrior: { id: number, name: string, texts: { source: string } }) => void} use
 */
async function withPublished(id, use) {
  try {
    if (!/^\d{1,9}$/.test(String(id))) throw new Error(`there is no warrior ${id}`);
    const warrior = await ask(`/warriors/${id}`);
    if (!warrior.texts) throw new Error(`entry ${id} has left the queue, and is not published`);
    use(warrior);
  } catch (error) {
    notify("draft-message", "error", sentence(error));
  }
}

/** @param {number | string} id */
function startFromPublished(id) {
  return withPublished(id, ({ texts }) => {
    // A second look at the same warrior needs no second draft.
    const same = drafts.all().find(({ source }) => source === texts.source);
    if (same) desk.open(same);
    else startFrom(texts.source);
  });
}

/** @param {string} choice */
function startNew(choice) {
  part("start-search").hidden = choice !== "published";
  if (choice === "published") part("start-search").querySelector("input")?.focus();
  else if (choice === "file") fileField.click();
  else if (choice === "first") desk.open(firstWarrior());
  else startFrom(choice === "copy" ? desk.draft.source : (sample(choice) ?? BLANK));
}

async function readFile() {
  const file = fileField.files?.item(0);
  if (!file) return;
  try {
    startFrom(await ask("/workbench/decode", { body: file }));
  } catch (error) {
    notify("draft-message", "error", `${file.name} is not opened. ${sentence(error)}`);
  }
  fileField.value = "";
}

function download() {
  const { source } = desk.draft;
  const href = URL.createObjectURL(new Blob([source], { type: "text/plain" }));
  Object.assign(make("a", ""), { href, download: `${nameOf(source).replace(/[^\p{L}\p{N}]+/gu, "-").toLowerCase()}.red` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Event} event */
function handOver(event) {
  event.preventDefault();
  const form = typed("handover", HTMLFormElement);
  Object.assign(form.elements.namedItem("source") ?? {}, { value: desk.draft.source });
  form.submit();
}

connectMenu(typed("new", HTMLSelectElement), startNew);
connectSearch(part("start-search"), ({ id }) => {
  part("start-search").hidden = true;
  startFromPublished(id);
});
fileField.addEventListener("change", readFile);
part("download").addEventListener("click", download);
// The second click of a double click would delete the next draft too.
part("delete").addEventListener("click", ({ detail }) => detail < 2 && desk.remove());
for (const way of document.querySelectorAll("#enter, .masthead a[href='/submit']")) way.addEventListener("click", handOver);
fightForm.addEventListener("submit", (event) => {
  event.preventDefault();
  fights.begin(opponents.contenders(false), "viewer");
});
part("examine-all").addEventListener("click", () => fightForm.reportValidity() && fights.begin(opponents.contenders(true), "autopsy"));
document.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && fightForm.requestSubmit());
for (const action of part("guide").querySelectorAll("[data-opponent]")) {
  action.addEventListener("click", () => {
    const family = action.getAttribute("data-opponent");
    opponents.choose(family ? { key: `family:${family}`, name: family } : null);
    typed("position", HTMLInputElement).value = "";
    fightForm.requestSubmit();
  });
}

desk.open(desk.draft);
const query = new URLSearchParams(location.search);
const [from, opponent] = [query.get("from"), query.get("opponent")];
// A reload must not start the draft a second time.
history.replaceState(null, "", location.pathname);
if (from) await startFromPublished(from);
if (opponent) await withPublished(opponent, ({ id, name }) => opponents.choose({ key: id, name }));
if (!from && !opponent) await fights.resume();
