// The workbench page: where drafts come from and go to, and the buttons that start a fight.

import { account } from "./account.js";
import { Desk } from "./desk.js";
import { ask, connectMenu, make, notify, part, say, sentence, typed } from "./dom.js";
import { Drafts } from "./drafts.js";
import { Fights } from "./fights.js";
import { Forecasts } from "./forecasts.js";
import { KeptDrafts } from "./kept.js";
import { Opponents, sample } from "./opponents.js";
import { nameOf } from "./redcode.js";
import { chosenCore, chosenHill, connectRules, memberKey } from "./rules.js";
import { connectSearch } from "./search.js";
import { triedSource } from "./trials.js";

const PATIENCE_MS = 10_000;
const blank = () => `;redcode-94\n;name Untitled\n;author \n;assert CORESIZE == ${chosenCore()}\n\n`;

const kept = account ? new KeptDrafts(account, tellKept, (words) => notify("draft-message", "warning", words)) : null;
// What is typed before the account's drafts have come would be replaced by one of them.
typed("source", HTMLTextAreaElement).readOnly = true;
if (kept) await Promise.race([kept.exchange(true), new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
typed("source", HTMLTextAreaElement).readOnly = false;
const drafts = new Drafts(kept);
const opponents = new Opponents(drafts, listCompared);
const source = () => typed("source", HTMLTextAreaElement).value;
const fights = new Fights(source);
const forecasts = new Forecasts(source, openRow);
const desk = new Desk(drafts, firstWarrior, () => {
  opponents.draw();
  fights.compare();
  forecasts.compare();
});
const fightForm = typed("fight", HTMLFormElement);
const compared = typed("compared", HTMLSelectElement);
const fileField = typed("file", HTMLInputElement);

/**
 * @param {string} state
 * @param {string} trouble
 */
function tellKept(state, trouble) {
  say("kept-state", trouble ? "" : state);
  const words = `The drafts are not in step with your account. ${trouble} Your changes wait in this browser.`;
  part("kept-trouble").hidden = !trouble;
  say("kept-trouble", trouble && words);
}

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
 * @param {string} base The path of its side hill, if it is on one.
 */
async function withPublished(id, use, base = "") {
  try {
    if (!/^\d{1,9}$/.test(String(id))) throw new Error(`there is no warrior ${id}`);
    const warrior = await ask(`${base}/warriors/${id}`);
    if (!warrior.texts) throw new Error(base ? `warrior ${id} is not published` : `entry ${id} has left the queue, and is not published`);
    use(warrior);
  } catch (error) {
    notify("draft-message", "error", sentence(error));
  }
}

/**
 * A second look at the same text needs no second draft.
 * @param {string} text
 */
function openOrStart(text) {
  const same = [desk.draft, ...drafts.all()].find(({ source }) => source.trim() === text.trim());
  if (same) desk.open(same);
  else startFrom(text);
}

/** @param {number | string} id */
function startFromPublished(id) {
  return withPublished(id, ({ texts }) => openOrStart(texts.source));
}

/** Offers the other drafts, under their names in the list of drafts, and the listed warriors. */
function listCompared() {
  const others = [...typed("drafts", HTMLSelectElement).options].filter((option) => !option.selected);
  const choices = [...others.map(({ value, text }) => ({ key: value, name: text })).reverse(), ...opponents.published()];
  compared.replaceChildren(...choices.map(({ key, name }) => new Option(typeof key === "number" ? `${name}, published` : name, String(key), false, String(key) === compared.dataset.picked)));
  if (choices.length === 0) compared.append(new Option("No other draft yet", ""));
  typed("compare", HTMLButtonElement).disabled = choices.length === 0;
}

/**
 * Opens the bout of a trial's row, and chooses its opponent.
 * @param {URLSearchParams} query
 */
async function openRow(query) {
  const source = triedSource(query.get("tried") ?? "");
  const [id, seed, rounds] = ["opponent", "seed", "rounds"].map((name) => Number(query.get(name)));
  if (source === undefined) notify("draft-message", "error", "This browser does not have the draft that was tried. Paste it here, and press Forecast.");
  // The next Fight is then the same bout, with whatever the author has changed.
  else await fights.show({ warrior: { source }, opponents: [{ id }], seed, rounds }, (name) => opponents.visit({ key: id, name }));
}

/** @param {URLSearchParams} query */
async function followAddress(query) {
  const [from, opponent, tried] = ["from", "opponent", "tried"].map((name) => query.get(name));
  if (tried) {
    const source = triedSource(tried);
    if (source !== undefined) openOrStart(source);
    return openRow(query);
  }
  const [hill, member, copy] = [chosenHill(), query.get("member"), query.get("copy")];
  if (hill && copy) return withPublished(copy, ({ texts }) => openOrStart(texts.source), `/hills/${hill}`);
  if (hill && member) return withPublished(member, ({ id, name }) => opponents.choose({ key: memberKey(hill, id), name }), `/hills/${hill}`);
  if (query.has("guide") && desk.draft.step === undefined) desk.open(firstWarrior());
  if (!from && !opponent) return fights.resume();
  if (from) await startFromPublished(from);
  if (query.has("seed")) typed("seed", HTMLInputElement).value = query.get("seed") ?? "";
  if (query.has("rounds")) typed("length", HTMLInputElement).value = query.get("rounds") ?? "";
  if (!opponent) return;
  await withPublished(opponent, ({ id, name }) => {
    if (opponents.choose({ key: id, name }) && query.has("fight")) fightForm.requestSubmit();
  });
}

/** @param {string} choice */
function startNew(choice) {
  part("start-search").hidden = choice !== "published";
  if (choice === "published") part("start-search").querySelector("input")?.focus();
  else if (choice === "file") fileField.click();
  else if (choice === "first") desk.open(firstWarrior());
  else startFrom(choice === "copy" ? desk.draft.source : (sample(choice) ?? blank()));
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
part("foresee").addEventListener("click", () => forecasts.begin());
compared.addEventListener("change", () => (compared.dataset.picked = compared.value));
part("compare").addEventListener("click", () => forecasts.begin(opponents.contender(Number(compared.value) || compared.value)));
document.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && fightForm.requestSubmit());
for (const action of part("guide").querySelectorAll("[data-opponent]")) {
  action.addEventListener("click", () => {
    const family = action.getAttribute("data-opponent");
    opponents.choose(family ? { key: `family:${family}`, name: family } : null);
    typed("position", HTMLInputElement).value = "";
    fightForm.requestSubmit();
  });
}

const query = new URLSearchParams(location.search);
// A link to the DynaHill's warriors means its rules.
const isForDynaHill = ["from", "opponent", "tried"].some((name) => query.has(name));
connectRules(query.get("hill") ?? (isForDynaHill ? "" : null), () => {
  desk.editor.refresh(0);
  fights.compare();
  forecasts.clear();
});
if (query.has("hill")) forecasts.clear();
desk.open(drafts.get(query.get("draft") ?? "") ?? desk.draft);
// A reload must not start the draft a second time.
history.replaceState(null, "", location.pathname);
await followAddress(query);
