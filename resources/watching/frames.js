// A table's frames, and any moment between two of them. Times are in ms and lengths in mm.

const LONGEST_STEP = 400; // mm; a ball that went further was put there
const TRAIL = 140; // ms
const TRAIL_STEPS = 14;

function unpack([time, x, y, z, ...rods]) {
  const count = rods.length / 2;
  const values = rods.map((value) => (value === null ? null : value / 1000));
  const ball = x === null || y === null ? null : { x, y, z: z ?? 0 };
  return { time, ball, positions: values.slice(0, count), angles: values.slice(count) };
}

const rolled = (a, b) => a && b && Math.hypot(b.x - a.x, b.y - a.y) < LONGEST_STEP;
const mix = (a, b, share) => (a === null || b === null ? a : a + (b - a) * share);

/** The short way round, since a camera's angles may wrap. */
function turn(a, b, share) {
  return a === null || b === null ? a : a + Math.atan2(Math.sin(b - a), Math.cos(b - a)) * share;
}

export class FrameBuffer {
  constructor(rows = [], capacity = Infinity) {
    this.frames = [];
    this.capacity = capacity;
    this.add(rows);
  }

  get start() {
    return this.frames[0].time;
  }

  get end() {
    return this.frames[this.frames.length - 1].time;
  }

  add(rows) {
    for (const row of rows) if (!this.frames.length || row[0] > this.end) this.frames.push(unpack(row));
    if (this.frames.length > this.capacity) this.frames.splice(0, this.frames.length - this.capacity);
  }

  at(time) {
    const index = this.frames.findIndex((frame) => frame.time > time);
    if (index <= 0) return this.frames[index ? this.frames.length - 1 : 0];
    const [a, b] = [this.frames[index - 1], this.frames[index]];
    const share = (time - a.time) / (b.time - a.time);
    const along = (axis) => mix(a.ball[axis], b.ball[axis], share);
    return {
      ball: rolled(a.ball, b.ball) ? { x: along("x"), y: along("y"), z: along("z") } : a.ball,
      positions: a.positions.map((position, rod) => mix(position, b.positions[rod], share)),
      angles: a.angles.map((angle, rod) => turn(angle, b.angles[rod], share)),
    };
  }

  /** The ball's places, from this moment backward. */
  trail(time) {
    const points = [];
    for (let step = 0; step <= TRAIL_STEPS; step++) {
      const { ball } = this.at(time - (TRAIL * step) / TRAIL_STEPS);
      if (!ball || (step && !rolled(ball, points[step - 1]))) break;
      points.push(ball);
    }
    return points;
  }
}
