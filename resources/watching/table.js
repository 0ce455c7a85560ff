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

function box(context, fill, x, y, width, height, radius) {
  context.fillStyle = fill;
  context.beginPath();
  context.roundRect(x, y, width, height, radius);
  context.fill();
}

function disc(context, fill, x, y, radius) {
  context.fillStyle = fill;
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fill();
}

/** All that never moves. */
export function paintCabinet(context, table) {
  const scale = ornament(table);
  const [length, width, mouth] = [table.length, table.width, table.goal_width].map((size) => size / scale);
  context.save();
  context.scale(scale, scale);
  const wood = gradient(context.createLinearGradient(0, -SIDE_RIM, 260, width + 300), "#c08d58", "#a87548", "#8f5f36");
  box(context, wood, -END_RIM, -SIDE_RIM, length + 2 * END_RIM, width + 2 * SIDE_RIM, 20);
  context.fillStyle = "rgba(70, 36, 10, 0.1)";
  for (let y = 8 - SIDE_RIM; y < width + SIDE_RIM - 8; y += 6 + 3 * Math.sin(y)) {
    context.fillRect(8 - END_RIM, y, length + 2 * END_RIM - 16, 1.3 + Math.sin(3 * y));
  }
  box(context, "#4d3018", -4, -4, length + 8, width + 8, 3);
  box(context, "#2f8a4c", 0, 0, length, width, 0);
  for (let stripe = 0; stripe < 12; stripe += 2) box(context, "#ffffff0d", (stripe * length) / 12, 0, length / 12, width, 0);
  context.strokeStyle = "#e2f0e4";
  context.lineWidth = 4;
  context.beginPath();
  context.moveTo(length / 2, 0);
  context.lineTo(length / 2, width);
  context.stroke();
  context.beginPath();
  context.arc(length / 2, width / 2, 100, 0, 2 * Math.PI);
  context.stroke();
  disc(context, "#e2f0e4", length / 2, width / 2, 5);
  for (const shirt of SHIRTS) {
    paintHalf(context, length, width, mouth, shirt);
    context.translate(length, width);
    context.rotate(Math.PI);
  }
  context.restore();
}

/** One goal with its lines, and the shade of one end wall and one side wall. */
function paintHalf(context, length, width, mouth, shirt) {
  const [middle, post, depth] = [width / 2, (width - mouth) / 2, END_RIM - 14];
  context.strokeStyle = "#e2f0e4";
  context.lineWidth = 4;
  context.strokeRect(0, post - 25, 60, mouth + 50);
  context.strokeRect(0, post - 105, 175, mouth + 210);
  context.beginPath();
  context.arc(125, middle, 85, -0.94, 0.94);
  context.stroke();
  disc(context, "#e2f0e4", 125, middle, 4);
  for (const [x, y] of [[60, 0], [0, 70]]) {
    box(context, gradient(context.createLinearGradient(0, 0, x, y), "#000a0055", "#000a0000"), 0, 0, length, width, 0);
  }
  box(context, shirt.main, -depth - 7, post - 7, depth + 5, mouth + 14, [10, 0, 0, 10]);
  box(context, "#12161a", -depth, post, depth - 2, mouth, [5, 0, 0, 5]);
  context.fillStyle = "#ffffff26";
  for (let x = 10 - depth; x < -4; x += 10) context.fillRect(x, post, 1, mouth);
  for (let y = post + 10; y < post + mouth; y += 10) context.fillRect(-depth, y, depth - 2, 1);
}

export function paintPlay(context, table, frame, trail) {
  const rods = table.rods
    .map((rod, index) => ({ ...rod, position: frame.positions[index], angle: frame.angles[index] ?? 0 }))
    .filter((rod) => rod.position !== null);
  for (const rod of rods) paintShadow(context, table, rod);
  paintTrail(context, table, trail);
  if (frame.ball) paintBall(context, table, frame.ball);
  for (const rod of rods) paintRod(context, table, rod);
}

function figureYs(rod) {
  return Array.from({ length: rod.figures }, (_, n) => rod.first + rod.position * rod.travel + n * rod.spacing);
}

function paintShadow(context, table, rod) {
  const { shoulder_width: width, shoulder_depth: depth, foot_bottom: reach, foot_width: foot } = table.figure;
  const [x, toe] = [rod.x + 11, -Math.sin(rod.angle) * reach];
  context.fillStyle = SHADOW;
  context.beginPath();
  context.rect(x - table.rod_radius, 0, 2 * table.rod_radius, table.width);
  for (const y of figureYs(rod)) {
    context.roundRect(x - depth / 2, y + 8 - width / 2, depth, width, 10);
    context.roundRect(x + Math.min(0, toe), y + 8 - foot / 2, Math.abs(toe), foot, 5);
  }
  context.fill();
}

function paintTrail(context, table, points) {
  for (let n = 1; n < points.length; n++) {
    const share = 1 - n / points.length;
    context.strokeStyle = `rgba(255, 250, 215, ${0.5 * share})`;
    context.lineWidth = 1.6 * table.ball_radius * share;
    context.beginPath();
    context.moveTo(points[n - 1].x, points[n - 1].y);
    context.lineTo(points[n].x, points[n].y);
    context.stroke();
  }
}

function paintBall(context, table, ball) {
  const lift = Math.max(0, ball.z - table.ball_radius);
  const [radius, net] = [table.ball_radius * (1 + lift / 400), (END_RIM - 14) * ornament(table) - table.ball_radius];
  // A real goal is deeper than the one that is drawn.
  const [x, y] = [Math.min(Math.max(ball.x, -net), table.length + net), ball.y];
  disc(context, SHADOW, x + 4 + lift / 3, y + 4 + lift / 3, table.ball_radius);
  const lit = context.createRadialGradient(x - radius / 3, y - radius / 3, 0, x, y, radius);
  disc(context, gradient(lit, "#ffffff", "#fffdf2", "#d6cfae"), x, y, radius);
}

function paintRod(context, table, rod) {
  const [radius, rim, ys] = [table.rod_radius * 0.8, SIDE_RIM * ornament(table), figureYs(rod)];
  const steel = context.createLinearGradient(rod.x - radius, 0, rod.x + radius, 0);
  box(context, gradient(steel, "#8b949e", "#f4f7fa", "#b9c1ca", "#68717b"), rod.x - radius, -rim, 2 * radius, table.width + 2 * rim, 0);
  for (const y of [-rim * 0.6, table.width]) box(context, "#23272c", rod.x - 2.2 * radius, y, 4.4 * radius, rim * 0.6, 3);
  // Seen from above, whichever end of a figure is higher covers the other.
  const parts = Math.cos(rod.angle) >= 0 ? [paintLegs, paintBody, paintHead] : [paintHead, paintBody, paintLegs];
  for (const y of ys) {
    context.save();
    context.translate(rod.x, y);
    for (const paint of parts) paint(context, table.figure, rod, -Math.sin(rod.angle));
    context.restore();
  }
}

// `lean` is how far the feet point toward blue's goal, from -1 to 1.

function paintLegs(context, figure, rod, lean) {
  const [toe, hip, ankle] = [lean * figure.foot_bottom, figure.shoulder_width * 0.42, figure.leg_width * 0.4];
  for (const [fill, share, end] of [[SKIN, 0.84, ankle], [SHIRTS[rod.team].dark, 0.48, hip * 0.8]]) {
    context.fillStyle = fill;
    context.beginPath();
    for (const [x, y] of [[0, -hip], [toe * share, -end], [toe * share, end], [0, hip]]) context.lineTo(x, y);
    context.fill();
  }
  const boot = figure.foot_depth + 8 * Math.abs(lean);
  box(context, SHIRTS[rod.team].main, toe * 0.88 - boot / 2, -figure.foot_width / 2, boot, figure.foot_width, 4);
  box(context, "#15181c", toe * 0.95 - figure.foot_depth * 0.4, -figure.foot_width / 2, figure.foot_depth * 0.8, figure.foot_width, 3);
}

function paintBody(context, figure, rod, lean) {
  const { light, main, dark } = SHIRTS[rod.team];
  const [depth, width] = [figure.shoulder_depth * (1 + 0.25 * Math.abs(lean)), figure.shoulder_width * 1.15];
  const shirt = gradient(context.createLinearGradient(-depth / 2, -width / 2, depth / 2, width / 2), light, main, dark);
  box(context, shirt, -depth / 2, -width / 2, depth, width, 10);
  context.strokeStyle = dark;
  context.lineWidth = 1.2;
  context.stroke();
}

function paintHead(context, figure, rod, lean) {
  const [x, radius] = [-lean * figure.head_top * 0.8, figure.shoulder_width * 0.29];
  const face = (rod.team ? -1 : 1) * Math.cos(rod.angle);
  disc(context, SKIN, x + 2.5 * face, 0, radius * 0.92);
  disc(context, SHIRTS[rod.team].hair, x - face - 2 * lean, 0, radius);
}
