// One table on the page: its scoreboard, picture, calls and replays. Times are in ms.

import { element, setText, TEAMS } from "./dom.js";
import { FrameBuffer } from "./frames.js";
import { Stage } from "./stage.js";

const DELAY = 160; // behind the server, so that there is a frame on either side to draw between
const KEPT_FRAMES = 60;
const BANNER_TIME = 2200;
const BEFORE_REPLAY = 1100; // from a goal to its replay
const REPLAY_SPEED = 0.4;
const GOALS = ["goal", "penalty goal"];
const HALTS = { waiting: "Waiting for the kick-off", paused: "Paused" };

function listedCall({ team, time, title, reason }) {
  return element("li", TEAMS[team] ?? "", element("time", "", time), element("b", "", title), element("span", "", reason));
}

export class Game {
  constructor(withPicture) {
    this.node = document.getElementById("game").content.firstElementChild.cloneNode(true);
    this.stage = withPicture ? new Stage(this.part("canvas")) : null;
    this.banner = this.replay = null;
    this.buttons = new Map(); // by the id of the goal's call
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
    this.buffer = new FrameBuffer([], KEPT_FRAMES);
    this.heard = null;
  }

  setFacts(facts) {
    this.facts = facts;
    this.stage?.setTable(facts.geometry);
    const ids = facts.calls.map((call) => call.id);
    if (String(ids) === String(this.heard)) return;
    if (this.heard && !facts.unpaced) facts.calls.filter((call) => !this.heard.includes(call.id)).forEach(this.announce, this);
    this.heard = ids;
    this.part(".calls").replaceChildren(...facts.calls.map(listedCall).reverse());
    this.updateButtons(facts.calls.filter((call) => call.replay));
  }

  /** A button that stays is left alone, so that it keeps its place and the focus. */
  updateButtons(goals) {
    for (const [id, button] of this.buttons) {
      if (goals.some((goal) => goal.id === id)) continue;
      button.remove();
      this.buttons.delete(id);
    }
    for (const goal of goals.filter(({ id }) => !this.buttons.has(id))) {
      const button = element("button", TEAMS[goal.team], element("i", "", "Replay"), goal.time);
      button.title = `Replay: ${goal.title} at ${goal.time}`;
      button.onclick = () => this.startReplay(goal, 0);
      this.buttons.set(goal.id, button);
      this.part(".replays").append(button);
    }
  }

  setMotion(motion) {
    this.motion = motion;
    this.buffer.add(motion.frames);
    // The next game may have begun while the last goal of this one is replayed.
    if (this.replay && String(this.replay.names) !== String(this.facts.names)) return;
    TEAMS.forEach((colour, team) => {
      setText(this.part(`.${colour} .name`), this.facts.names[team]);
      setText(this.part(`.${colour} .note`), [["Red", "Blue"][team], motion.notes[team]].filter(Boolean).join(" · "));
      setText(this.part(`.score.${colour}`), motion.score[team]);
    });
    this.node.style.setProperty("--letters", Math.max(...this.facts.names.map((name) => name.length), 1));
    setText(this.part(".clock"), motion.clock);
    setText(this.part(".state"), motion.stale ? "stale" : motion.state);
    setText(this.part(".title"), this.facts.title + (this.facts.unpaced ? " · Full speed" : ""));
    this.node.classList.toggle("stale", motion.stale);
  }

  announce(call) {
    if (call.call === "finish") return; // the end has a banner that stays
    this.banner = { ...call, until: performance.now() + BANNER_TIME };
    if (GOALS.includes(call.call)) {
      const flash = [{ transform: "scale(1.35)", filter: "brightness(1.7)" }, {}];
      this.part(`.score.${TEAMS[call.team]}`).animate(flash, { duration: 700, easing: "ease-out" });
    }
    if (call.replay && this.stage) this.startReplay(call, BEFORE_REPLAY);
  }

  async startReplay(call, wait) {
    const replay = { call, names: this.facts.names, buffer: null, begins: performance.now() + wait };
    this.replay = replay;
    try {
      const reply = await fetch(`replays/${call.id}`, { signal: AbortSignal.timeout(3000) });
      replay.buffer = new FrameBuffer(await reply.json());
      replay.begins = Math.max(replay.begins, performance.now());
    } catch {
      if (this.replay === replay) this.replay = null; // the live picture goes on
    }
  }

  /** The replay's moment, while one is showing. */
  replayed() {
    const { buffer, begins } = this.replay ?? {};
    if (!buffer || performance.now() < begins) return null;
    const time = buffer.start + (performance.now() - begins) * REPLAY_SPEED;
    if (time < buffer.end) return { frame: buffer.at(time), trail: buffer.trail(time) };
    this.replay = this.banner = null;
    return null;
  }

  draw(serverTime) {
    const replayed = this.replayed();
    if (!this.buffer.frames.length) return;
    const time = serverTime - DELAY;
    const live = { frame: this.buffer.at(time), trail: this.facts.unpaced ? [] : this.buffer.trail(time) };
    this.stage?.paint(replayed ?? live, replayed && this.motion.mode !== "finished" ? live : null);
    this.showBanner(replayed ? { call: "replay", title: `Replay · ${this.replay.call.title}`, reason: "" } : this.bannerNow());
  }

  bannerNow() {
    if (this.motion.stale) return { title: "Stale", reason: "The table sends nothing. Trying again…" };
    if (this.facts.early_end) return { title: this.facts.early_end, reason: "" };
    if (this.banner && performance.now() < this.banner.until) return this.banner;
    if (this.motion.mode === "finished") return this.facts.calls.filter((call) => call.call === "finish").pop();
    return this.stage && HALTS[this.motion.mode] ? { title: HALTS[this.motion.mode], reason: "" } : null;
  }

  showBanner(words) {
    const banner = this.part(".banner");
    banner.hidden = !words;
    if (!words) return;
    const colour = [...GOALS, "finish"].includes(words.call) ? TEAMS[words.team] : null;
    banner.className = `banner ${words.call === "replay" ? "replay" : (colour ?? "")}`;
    setText(banner.firstElementChild, words.title);
    setText(banner.lastElementChild, words.reason);
  }
}
