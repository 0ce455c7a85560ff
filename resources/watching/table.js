// Paints a table from above. Lengths are in mm, in red's view.

const SHIRTS = [
  { light: "#ff8a8d", main: "#e5484d", dark: "#9c2429", hair: "#3a2118" },
  { light: "#8fc0ff", main: "#3e8ef7", dark: "#1d55a3", hair: "#f3d98b" },
];
const SKIN = "#f0c39b";
const SHADOW = "rgba(0, 18, 6, 0.3)";
const FULL_SIZE = [1210, 700]; // the field for which lines and rims are given
const [END_RIM, SIDE_RIM] = [62, 36];

const ornament = (table) => Math.min(table.length / FULL_SIZE[0], table.width / FULL_SIZE[1]);

/** With the cabinet. */
export function outerSize(table) {
  const scale = ornament(table);
  return [table.length + 2 * END_RIM * scale, table.width + 2 * SIDE_RIM * scale];
}

function gradient(made, ...colours) {
  colours.forEach((colour, index) => made.addColorStop(index / (colours.length - 1), colour));
  return made;
}

function box(pen, fill, x, y, width, height, radius) {
  pen.fillStyle = fill;
  pen.beginPath();
  pen.roundRect(x, y, width, height, radius);
  pen.fill();
}

function disc(pen, fill, x, y, radius) {
  pen.fillStyle = fill;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

/** All that never moves. */
export function paintCabinet(pen, table) {
  const scale = ornament(table);
  const [length, width, mouth] = [table.length, table.width, table.goal_width].map((size) => size / scale);
  pen.save();
  pen.scale(scale, scale);
  const wood = gradient(pen.createLinearGradient(0, -SIDE_RIM, 260, width + 300), "#c08d58", "#a87548", "#8f5f36");
  box(pen, wood, -END_RIM, -SIDE_RIM, length + 2 * END_RIM, width + 2 * SIDE_RIM, 20);
  pen.fillStyle = "rgba(70, 36, 10, 0.1)";
  for (let y = 8 - SIDE_RIM; y < width + SIDE_RIM - 8; y += 6 + 3 * Math.sin(y)) {
    pen.fillRect(8 - END_RIM, y, length + 2 * END_RIM - 16, 1.3 + Math.sin(3 * y));
  }
  box(pen, "#4d3018", -4, -4, length + 8, width + 8, 3);
  box(pen, "#2f8a4c", 0, 0, length, width, 0);
  for (let stripe = 0; stripe < 12; stripe += 2) box(pen, "#ffffff0d", (stripe * length) / 12, 0, length / 12, width, 0);
  pen.strokeStyle = "#e2f0e4";
  pen.lineWidth = 4;
  pen.beginPath();
  pen.moveTo(length / 2, 0);
  pen.lineTo(length / 2, width);
  pen.stroke();
  pen.beginPath();
  pen.arc(length / 2, width / 2, 100, 0, 2 * Math.PI);
  pen.stroke();
  disc(pen, "#e2f0e4", length / 2, width / 2, 5);
  for (const shirt of SHIRTS) {
    paintHalf(pen, length, width, mouth, shirt);
    pen.translate(length, width);
    pen.rotate(Math.PI);
  }
  pen.restore();
}

/** One goal with its lines, and the shade of one end wall and one side wall. */
function paintHalf(pen, length, width, mouth, shirt) {
  const [middle, post, depth] = [width / 2, (width - mouth) / 2, END_RIM - 14];
  pen.strokeStyle = "#e2f0e4";
  pen.lineWidth = 4;
  pen.strokeRect(0, post - 25, 60, mouth + 50);
  pen.strokeRect(0, post - 105, 175, mouth + 210);
  pen.beginPath();
  pen.arc(125, middle, 85, -0.94, 0.94);
  pen.stroke();
  disc(pen, "#e2f0e4", 125, middle, 4);
  for (const [x, y] of [[60, 0], [0, 70]]) {
    box(pen, gradient(pen.createLinearGradient(0, 0, x, y), "#000a0055", "#000a0000"), 0, 0, length, width, 0);
  }
  box(pen, shirt.main, -depth - 7, post - 7, depth + 5, mouth + 14, [10, 0, 0, 10]);
  box(pen, "#12161a", -depth, post, depth - 2, mouth, [5, 0, 0, 5]);
  pen.fillStyle = "#ffffff26";
  for (let x = 10 - depth; x < -4; x += 10) pen.fillRect(x, post, 1, mouth);
  for (let y = post + 10; y < post + mouth; y += 10) pen.fillRect(-depth, y, depth - 2, 1);
}

export function paintPlay(pen, table, frame, trail) {
  const rods = table.rods
    .map((rod, index) => ({ ...rod, position: frame.positions[index], angle: frame.angles[index] ?? 0 }))
    .filter((rod) => rod.position !== null);
  for (const rod of rods) paintShadow(pen, table, rod);
  paintTrail(pen, table, trail);
  if (frame.ball) paintBall(pen, table, frame.ball);
  for (const rod of rods) paintRod(pen, table, rod);
}

function figureYs(rod) {
  return Array.from({ length: rod.figures }, (_, n) => rod.first + rod.position * rod.travel + n * rod.spacing);
}

function paintShadow(pen, table, rod) {
  const { shoulder_width: width, shoulder_depth: depth, foot_bottom: reach, foot_width: foot } = table.figure;
  const [x, toe] = [rod.x + 11, -Math.sin(rod.angle) * reach];
  pen.fillStyle = SHADOW;
  pen.beginPath();
  pen.rect(x - table.rod_radius, 0, 2 * table.rod_radius, table.width);
  for (const y of figureYs(rod)) {
    pen.roundRect(x - depth / 2, y + 8 - width / 2, depth, width, 10);
    pen.roundRect(x + Math.min(0, toe), y + 8 - foot / 2, Math.abs(toe), foot, 5);
  }
  pen.fill();
}

function paintTrail(pen, table, points) {
  for (let n = 1; n < points.length; n++) {
    const share = 1 - n / points.length;
    pen.strokeStyle = `rgba(255, 250, 215, ${0.5 * share})`;
    pen.lineWidth = 1.6 * table.ball_radius * share;
    pen.beginPath();
    pen.moveTo(points[n - 1].x, points[n - 1].y);
    pen.lineTo(points[n].x, points[n].y);
    pen.stroke();
  }
}

function paintBall(pen, table, ball) {
  const lift = Math.max(0, ball.z - table.ball_radius);
  const [radius, net] = [table.ball_radius * (1 + lift / 400), (END_RIM - 14) * ornament(table) - table.ball_radius];
  // A real goal is deeper than the one that is drawn.
  const [x, y] = [Math.min(Math.max(ball.x, -net), table.length + net), ball.y];
  disc(pen, SHADOW, x + 4 + lift / 3, y + 4 + lift / 3, table.ball_radius);
  const lit = pen.createRadialGradient(x - radius / 3, y - radius / 3, 0, x, y, radius);
  disc(pen, gradient(lit, "#ffffff", "#fffdf2", "#d6cfae"), x, y, radius);
}

function paintRod(pen, table, rod) {
  const [radius, rim, ys] = [table.rod_radius * 0.8, SIDE_RIM * ornament(table), figureYs(rod)];
  const steel = pen.createLinearGradient(rod.x - radius, 0, rod.x + radius, 0);
  box(pen, gradient(steel, "#8b949e", "#f4f7fa", "#b9c1ca", "#68717b"), rod.x - radius, -rim, 2 * radius, table.width + 2 * rim, 0);
  for (const y of [-rim * 0.6, table.width]) box(pen, "#23272c", rod.x - 2.2 * radius, y, 4.4 * radius, rim * 0.6, 3);
  // Seen from above, whichever end of a figure is higher covers the other.
  const parts = Math.cos(rod.angle) >= 0 ? [paintLegs, paintBody, paintHead] : [paintHead, paintBody, paintLegs];
  for (const y of ys) {
    pen.save();
    pen.translate(rod.x, y);
    for (const paint of parts) paint(pen, table.figure, rod, -Math.sin(rod.angle));
    pen.restore();
  }
}

// `lean` is how far the feet point toward blue's goal, from -1 to 1.

function paintLegs(pen, figure, rod, lean) {
  const [toe, hip, ankle] = [lean * figure.foot_bottom, figure.shoulder_width * 0.42, figure.leg_width * 0.4];
  for (const [fill, share, end] of [[SKIN, 0.84, ankle], [SHIRTS[rod.team].dark, 0.48, hip * 0.8]]) {
    pen.fillStyle = fill;
    pen.beginPath();
    for (const [x, y] of [[0, -hip], [toe * share, -end], [toe * share, end], [0, hip]]) pen.lineTo(x, y);
    pen.fill();
  }
  const boot = figure.foot_depth + 8 * Math.abs(lean);
  box(pen, SHIRTS[rod.team].main, toe * 0.88 - boot / 2, -figure.foot_width / 2, boot, figure.foot_width, 4);
  box(pen, "#15181c", toe * 0.95 - figure.foot_depth * 0.4, -figure.foot_width / 2, figure.foot_depth * 0.8, figure.foot_width, 3);
}

function paintBody(pen, figure, rod, lean) {
  const { light, main, dark } = SHIRTS[rod.team];
  const [depth, width] = [figure.shoulder_depth * (1 + 0.25 * Math.abs(lean)), figure.shoulder_width * 1.15];
  const shirt = gradient(pen.createLinearGradient(-depth / 2, -width / 2, depth / 2, width / 2), light, main, dark);
  box(pen, shirt, -depth / 2, -width / 2, depth, width, 10);
  pen.strokeStyle = dark;
  pen.lineWidth = 1.2;
  pen.stroke();
}

function paintHead(pen, figure, rod, lean) {
  const [x, radius] = [-lean * figure.head_top * 0.8, figure.shoulder_width * 0.29];
  const face = (rod.team ? -1 : 1) * Math.cos(rod.angle);
  disc(pen, SKIN, x + 2.5 * face, 0, radius * 0.92);
  disc(pen, SHIRTS[rod.team].hair, x - face - 2 * lean, 0, radius);
}
