// The spectators' page. /scoreboard is its form for a stream, and ?table=N keeps to one table.

import { makeRoomForTables, showCompetition } from "./competition.js";
import { setText } from "./dom.js";
import { Game } from "./game.js";
import { Stream } from "./stream.js";

const LINGER = 1500; // ms for which a table's place is kept between two of its games
const scoreboardOnly = location.pathname.endsWith("/scoreboard");
const chosen = new URLSearchParams(location.search).get("table")?.toLowerCase();
const [tables, status, idle] = ["tables", "status", "idle"].map((id) => document.getElementById(id));
const games = new Map(); // by title
let titles = []; // in the server's order

document.documentElement.classList.toggle("scoreboard", scoreboardOnly);

/** "2" stands for "Table 2", and "live" for "Live table". */
const wanted = (title) => !chosen || title.toLowerCase().split(" ").includes(chosen);

function takeFacts(facts) {
  titles = facts.tables.map((table) => table.title);
  for (const table of facts.tables.filter(({ title }) => wanted(title))) {
    if (!games.has(table.title)) {
      // The others stay where they are, since moving a node takes the focus from it.
      const following = [...games.keys()].sort().find((title) => title > table.title);
      games.set(table.title, new Game(!scoreboardOnly));
      tables.insertBefore(games.get(table.title).node, games.get(following)?.node ?? null);
    }
    games.get(table.title).setFacts(table);
  }
  showCompetition(scoreboardOnly || chosen ? null : facts.competition);
}

function takeMotion(motion) {
  motion.tables.forEach((table, index) => games.get(titles[index])?.setMotion(table));
}

function clearEndedTables() {
  for (const [title, game] of games) {
    if (titles.includes(title)) game.listedAt = performance.now();
    else if (!game.replay && performance.now() - (game.listedAt ?? 0) > LINGER) {
      game.close();
      games.delete(title);
    }
  }
  const count = games.size > 4 ? "many" : String(games.size);
  if (document.body.dataset.tables !== count) document.body.dataset.tables = count;
  idle.hidden = games.size > 0 || stream.newsTime === null;
  makeRoomForTables(games.size > 0);
}

const stream = new Stream(takeFacts, takeMotion, () => games.forEach((game) => game.forget()));

function draw() {
  requestAnimationFrame(draw);
  clearEndedTables();
  const trouble = stream.trouble;
  status.hidden = !trouble;
  setText(status, trouble);
  document.body.classList.toggle("stale", Boolean(trouble));
  for (const game of games.values()) game.draw(stream.now);
}

draw();

tables.addEventListener("dblclick", ({ target }) => {
  if (!target.matches("canvas")) return;
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen?.();
});
