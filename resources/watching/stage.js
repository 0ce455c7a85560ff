// A canvas that holds one table as large as it fits, upright where that is larger.

import { outerSize, paintCabinet, paintPlay } from "./table.js";

const MOST_DENSITY = 2; // more costs a phone's battery, and shows no better
const LIVE_SIZE = 0.22; // of the table's size: the live picture beside a replay
const GAP = 0.015; // between the two
const LABEL_SIZE = 13; // CSS pixels

export class Stage {
  constructor(canvas) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d");
    this.cabinet = document.createElement("canvas");
    this.table = null;
    this.observer = new ResizeObserver(() => this.fit());
    this.observer.observe(canvas.parentElement);
  }

  close() {
    this.observer.disconnect();
  }

  setTable(table) {
    if (JSON.stringify(table) === JSON.stringify(this.table)) return;
    this.table = table;
    this.fit();
  }

  fit() {
    const { clientWidth: across, clientHeight: down } = this.canvas.parentElement;
    if (!this.table) return;
    const [length, width] = outerSize(this.table);
    const upright = down > across;
    const size = upright ? [width, length] : [length, width];
    const fitted = Math.min(across / size[0], down / size[1]);
    const scale = fitted * Math.min(devicePixelRatio, MOST_DENSITY);
    this.canvas.style.width = `${size[0] * fitted}px`;
    for (const canvas of [this.canvas, this.cabinet]) {
      [canvas.width, canvas.height] = size.map((side) => Math.max(1, Math.round(side * scale)));
    }
    this.toPixels = new DOMMatrix()
      .translate(this.canvas.width / 2, this.canvas.height / 2)
      .rotate(upright ? 90 : 0)
      .scale(scale)
      .translate(-this.table.length / 2, -this.table.width / 2);
    const context = this.cabinet.getContext("2d");
    context.setTransform(this.toPixels);
    paintCabinet(context, this.table);
    this.painted = null;
  }

  /** Each is a frame with its trail. Beside a replay, `live` gets a small picture, for which the replay makes room. */
  paint(main, live) {
    const content = JSON.stringify([main, live], (key, value) => (key === "time" ? undefined : value));
    if (content === this.painted) return; // a still table costs no battery
    this.painted = content;
    const { width, height } = this.canvas;
    this.context.clearRect(0, 0, width, height);
    this.paintOne(main, 0, live ? 1 - LIVE_SIZE - GAP : 1);
    if (!live) return;
    const [x, y] = this.paintOne(live, 1 - LIVE_SIZE, LIVE_SIZE);
    const size = LABEL_SIZE * Math.min(devicePixelRatio, MOST_DENSITY);
    this.context.font = `${Math.max(size, Math.min(width, height) / 30)}px system-ui, sans-serif`;
    this.context.fillStyle = "#9aa7b6";
    if (height > width) this.context.fillText("Live", x + width * LIVE_SIZE + size / 2, y + size);
    else this.context.fillText("Live", x, y - size / 2);
  }

  /** `start` and `size` are shares of the canvas's longer side. Returns the picture's top left corner. */
  paintOne({ frame, trail }, start, size) {
    const { width, height } = this.canvas;
    const corner = height > width ? [(width * (1 - size)) / 2, height * start] : [width * start, (height * (1 - size)) / 2];
    const { a, b, c, d, e, f } = this.toPixels;
    this.context.save();
    this.context.translate(...corner);
    this.context.scale(size, size);
    this.context.drawImage(this.cabinet, 0, 0);
    this.context.transform(a, b, c, d, e, f);
    paintPlay(this.context, this.table, frame, trail);
    this.context.restore();
    return corner;
  }
}
