// A competition's heading, next games, standings and bracket.

import { element, setText, TEAMS } from "./dom.js";

const TURN_EVERY = 6000; // ms for which each part of long standings shows
const wide = matchMedia("(min-width: 900px) and (min-height: 500px)"); // as in page.css
const part = (selector) => document.querySelector(selector);
let shown = null;
let besideTables = false;

export function showCompetition(competition) {
  if (JSON.stringify(competition) === JSON.stringify(shown)) return;
  shown = competition;
  document.body.classList.toggle("competition", Boolean(competition));
  for (const id of ["#heading", "#lists", "#bracket"]) part(id).hidden = !competition;
  if (!competition) return;
  setText(part("#heading h1"), competition.name);
  setText(part("#heading p"), competition.progress);
  part("#next").hidden = !competition.next.length;
  part("#next ol").replaceChildren(...competition.next.map(nextGame));
  const rows = competition.standings.map((cells) => element("tr", "", ...cells.map((cell) => element("td", "", cell))));
  part("#standings tbody").replaceChildren(...rows);
  showBracket();
}

function nextGame({ names, round }) {
  const [red, blue] = names.map((name, team) => element("span", TEAMS[team], name));
  return element("li", "", red, element("small", "", shown.qualified ? round : "against"), blue);
}

function tieBox({ teams }) {
  const line = ({ name, total, known, won }) =>
    element("p", won ? "won" : known ? "" : "unknown", element("span", "", name), element("b", "", total));
  return element("div", "tie", ...teams.map(line));
}

function round(ties) {
  return element("div", "round", element("h3", "", ties[0].round), element("div", "ties", ...ties.map(tieBox)));
}

function showBracket() {
  const { rounds, third_place: third, qualified } = shown;
  part("#bracket").hidden = !rounds.length;
  if (!rounds.length) return;
  setText(part("#bracket h2"), qualified ? "Knock-out" : "Knock-out, as things stand");
  const early = rounds.slice(0, -1);
  const last = element("div", "round last", round(rounds[early.length]), ...(third ? [round([third])] : []));
  // Beside tables, the two halves meet in the middle, which needs half the height.
  const half = (side) => early.map((ties) => round(ties.slice((side * ties.length) / 2, ((side + 1) * ties.length) / 2)));
  const halved = wide.matches && besideTables;
  const columns = halved ? [...half(0), last, ...half(1).reverse()] : [...early.map(round), last];
  part("#bracket").classList.toggle("sketched", halved && !qualified && rounds.length > 2);
  part("#bracket .rounds").replaceChildren(...columns);
}

export function makeRoomForTables(wanted) {
  if (wanted === besideTables) return;
  besideTables = wanted;
  if (shown) showBracket();
}

wide.addEventListener("change", () => shown && showBracket());

// Nobody scrolls a projector.
setInterval(() => {
  const list = part("#standings .scrolled");
  if (list.matches(":hover")) return;
  const atEnd = list.scrollTop + list.clientHeight >= list.scrollHeight - 2;
  list.scrollTo({ top: atEnd ? 0 : list.scrollTop + list.clientHeight * 0.8, behavior: "smooth" });
}, TURN_EVERY);
