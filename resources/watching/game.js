// One table on the page: its scoreboard, picture, calls and replays. Times are in ms.

import { element, setText, TEAMS } from "./dom.js";
import { Film } from "./film.js";
import { Stage } from "./stage.js";

const DELAY = 160; // behind the server, so that there is a frame on either side to draw between
const KEPT_FRAMES = 60;
const BANNER = 2200;
const CHEER = 1100; // before a goal's replay
const REPLAY_SPEED = 0.4;
const GOALS = ["goal", "penalty goal"];
const HALTS = { waiting: "Waiting for the kick-off", paused: "Paused" };

export class Game {
  constructor(withPicture) {
    this.node = document.getElementById("game").content.firstElementChild.cloneNode(true);
    this.stage = withPicture ? new Stage(this.part("canvas")) : null;
    this.banner = this.replay = null;
    this.forget();
  }

  part(selector) {
    return this.node.querySelector(selector);
  }

  close() {
    this.stage?.close();
    this.node.remove();
  }

  /** On a new connection the server's clock may be another, and what was called meanwhile is no news. */
  forget() {
    this.film = new Film([], KEPT_FRAMES);
    this.heard = null;
  }

  setFacts(facts) {
    this.facts = facts;
    this.stage?.setTable(facts.geometry);
    const ids = facts.calls.map((call) => call.id);
    if (String(ids) === String(this.heard)) return;
    if (this.heard && !facts.unpaced) facts.calls.filter((call) => !this.heard.includes(call.id)).forEach(this.announce, this);
    this.heard = ids;
    this.part(".calls").replaceChildren(...facts.calls.map(this.listed, this).reverse());
  }

  setMotion(motion) {
    this.motion = motion;
    this.film.add(motion.frames);
    // The next game may have begun while the last goal of this one is replayed.
    if (this.replay && String(this.replay.names) !== String(this.facts.names)) return;
    TEAMS.forEach((colour, team) => {
      setText(this.part(`.${colour} .name`), this.facts.names[team]);
      setText(this.part(`.${colour} .note`), [["Red", "Blue"][team], motion.notes[team]].filter(Boolean).join(" · "));
      setText(this.part(`.score.${colour}`), motion.score[team]);
    });
    setText(this.part(".clock"), motion.clock);
    setText(this.part(".state"), motion.stale ? "stale" : motion.state);
    setText(this.part(".title"), this.facts.title);
    this.node.classList.toggle("stale", motion.stale);
  }

  listed(call) {
    const words = [element("time", "", call.time), element("b", "", call.title), element("span", "", call.reason)];
    if (!call.replay) return element("li", TEAMS[call.team] ?? "", element("div", "", ...words));
    const button = element("button", "", ...words, element("i", "", "Replay"));
    button.onclick = () => this.startReplay(call, 0);
    return element("li", TEAMS[call.team], button);
  }

  announce(call) {
    if (call.call === "finish") return; // the end has a banner that stays
    this.banner = { ...call, until: performance.now() + BANNER };
    if (GOALS.includes(call.call)) {
      const flash = [{ transform: "scale(1.35)", filter: "brightness(1.7)" }, {}];
      this.part(`.score.${TEAMS[call.team]}`).animate(flash, { duration: 700, easing: "ease-out" });
    }
    if (call.replay && this.stage) this.startReplay(call, CHEER);
  }

  async startReplay(call, wait) {
    const replay = { call, names: this.facts.names, film: null, begins: performance.now() + wait };
    this.replay = replay;
    try {
      const reply = await fetch(`replays/${call.id}`, { signal: AbortSignal.timeout(3000) });
      replay.film = new Film(await reply.json());
      replay.begins = Math.max(replay.begins, performance.now());
    } catch {
      if (this.replay === replay) this.replay = null; // the live picture goes on
    }
  }

  /** The replay's moment, while one is showing. */
  replayed() {
    const { film, begins } = this.replay ?? {};
    if (!film || performance.now() < begins) return null;
    const time = film.start + (performance.now() - begins) * REPLAY_SPEED;
    if (time < film.end) return { frame: film.at(time), trail: film.trail(time) };
    this.replay = this.banner = null;
    return null;
  }

  draw(serverTime) {
    const replayed = this.replayed();
    if (!this.film.frames.length) return;
    const time = serverTime - DELAY;
    const live = { frame: this.film.at(time), trail: this.facts.unpaced ? [] : this.film.trail(time) };
    const inset = replayed && this.motion.mode === "playing" ? live : null;
    this.stage?.paint(replayed ?? live, inset, this.replay?.call.team);
    const tag = replayed ? `Replay · ${this.replay.call.title}` : this.facts.unpaced ? "Full speed" : "";
    this.part(".tag").hidden = !tag;
    setText(this.part(".tag"), tag);
    this.showBanner(replayed ? null : this.bannerNow());
  }

  bannerNow() {
    if (this.motion.stale) return { title: "Stale", reason: "The table sends nothing. Trying again…" };
    if (this.banner && performance.now() < this.banner.until) return this.banner;
    if (this.motion.mode === "finished") return this.facts.calls.filter((call) => call.call === "finish").pop();
    return this.stage && HALTS[this.motion.mode] ? { title: HALTS[this.motion.mode], reason: "" } : null;
  }

  showBanner(words) {
    const banner = this.part(".banner");
    banner.hidden = !words;
    if (!words) return;
    const colour = [...GOALS, "finish"].includes(words.call) ? TEAMS[words.team] : null;
    banner.className = `banner ${colour ?? ""}`;
    setText(banner.firstElementChild, words.title);
    setText(banner.lastElementChild, words.reason);
  }
}
