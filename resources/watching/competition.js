// A competition's heading, next games, standings and bracket.

import { element, setText, TEAMS } from "./dom.js";

const TURN_EVERY = 6000; // ms for which each part of long standings shows
const wide = matchMedia("(min-width: 900px) and (min-height: 500px)"); // as in page.css
const part = (selector) => document.querySelector(selector);
const ROOMY_ROUNDS = 3; // a bracket with more has no room for whole names beside the tables
const LONG_NAME = 30; // letters, above which a name is set smaller
const sizeOf = (name) => (name.length > LONG_NAME ? "long" : "");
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
  const { next, awaited } = competition;
  part("#next").hidden = !next.length && !awaited.length;
  part("#next ol").replaceChildren(...next.map(nextGame));
  part("#awaited").hidden = !awaited.length;
  setText(part("#awaited"), `Waiting for ${new Intl.ListFormat("en").format(awaited)} to connect`);
  part("#standings tbody").replaceChildren(...competition.standings.map(standingsRow));
  showBracket();
}

function standingsRow({ name, note, numbers }, index) {
  const team = element("td", sizeOf(name), name, ...(note ? [" ", element("small", "", note)] : []));
  return element("tr", "", element("td", "", index + 1), team, ...numbers.map((number) => element("td", "", number)));
}

function nextGame({ names, round }) {
  const [red, blue] = names.map((name, team) => element("span", `${TEAMS[team]} ${sizeOf(name)}`, name));
  return element("li", "", red, element("small", "", shown.qualified ? round : "vs"), blue);
}

/** Beside tables, the bracket's two halves meet in the middle, which needs half the height. */
const isHalved = () => wide.matches && besideTables;

function tieBox({ teams, begun }) {
  const line = ({ name, short, score, known, won }) => {
    const label = isHalved() && shown.rounds.length > ROOMY_ROUNDS ? element("span", "", short) : element("span", sizeOf(name), name);
    const number = begun || !score ? element("b", "", score) : element("small", "", score, element("i", "", " advantage"));
    return element("p", won ? "won" : known ? "" : "unknown", label, number);
  };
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
  setText(part("#legend"), shown.legend);
  const early = rounds.slice(0, -1);
  const last = element("div", "round last", round(rounds[early.length]), ...(third ? [round([third])] : []));
  const half = (side) => early.map((ties) => round(ties.slice((side * ties.length) / 2, ((side + 1) * ties.length) / 2)));
  const halved = isHalved();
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
