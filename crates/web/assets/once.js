// Keeps a double click from sending a form twice. The second answer would replace the first, and
// say that a name is taken or a link is used.

const PAUSE_MS = 5000;

/** @type {Map<EventTarget | null, number>} */
const sentAt = new Map();

addEventListener("submit", (event) => {
  if (event.timeStamp - (sentAt.get(event.target) ?? -Infinity) < PAUSE_MS) event.preventDefault();
  else sentAt.set(event.target, event.timeStamp);
});

// Back must not show an account's page from memory once its author has signed out.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
