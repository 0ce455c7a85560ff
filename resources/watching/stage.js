// A canvas that holds one table as large as it fits, upright where that is larger.

import { outerSize, paintCabinet, paintPlay } from "./table.js";

const MOST_DENSITY = 2; // more costs a phone's battery, and shows no better
const INSET = 0.25; // of the table's size: the live picture during a replay

export class Stage {
  constructor(canvas) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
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
    this.canvas.parentElement.style.setProperty("--beside", `${(across - size[0] * fitted) / 2}px`);
    this.canvas.parentElement.style.setProperty("--above", `${(down - size[1] * fitted) / 2}px`);
    for (const canvas of [this.canvas, this.cabinet]) {
      [canvas.width, canvas.height] = size.map((side) => Math.max(1, Math.round(side * scale)));
    }
    this.toPixels = new DOMMatrix()
      .translate(this.canvas.width / 2, this.canvas.height / 2)
      .rotate(upright ? 90 : 0)
      .scale(scale)
      .translate(-this.table.length / 2, -this.table.width / 2);
    const pen = this.cabinet.getContext("2d");
    pen.setTransform(this.toPixels);
    paintCabinet(pen, this.table);
    this.painted = null;
  }

  /** Each is a frame with its trail. `inset` goes into the corner furthest from the goal that `scorer` attacks. */
  paint(main, inset, scorer) {
    const look = JSON.stringify([main, inset], (key, value) => (key === "time" ? undefined : value));
    if (look === this.painted) return; // a still table costs no battery
    this.painted = look;
    const { width, height } = this.canvas;
    this.pen.clearRect(0, 0, width, height);
    this.paintOne(main);
    if (!inset) return;
    const margin = Math.min(width, height) * 0.02;
    const [x, y] = [width, height].map((side) => side * (1 - INSET) - margin);
    const upright = height > width;
    this.pen.save();
    this.pen.translate(upright || scorer ? x : margin, !upright || scorer ? y : margin);
    this.pen.scale(INSET, INSET);
    this.pen.fillStyle = "#14181d";
    this.pen.fillRect(-2 * margin, -2 * margin, width + 4 * margin, height + 4 * margin);
    this.paintOne(inset);
    this.pen.restore();
  }

  paintOne({ frame, trail }) {
    const { a, b, c, d, e, f } = this.toPixels;
    this.pen.drawImage(this.cabinet, 0, 0);
    this.pen.save();
    this.pen.transform(a, b, c, d, e, f);
    paintPlay(this.pen, this.table, frame, trail);
    this.pen.restore();
  }
}
