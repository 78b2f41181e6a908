// Marks the page when the system has no Japanese font, so that no empty boxes stand in for kanji.

const pen = document.createElement("canvas").getContext("2d");
if (pen) {
  pen.font = "100px serif";
  // A real kanji is as wide as it is high, and the box for a missing one is not.
  const lacksKanji = Math.abs(pen.measureText("幕").width - 100) > 3;
  document.documentElement.classList.toggle("no-kanji", lacksKanji);
}
