// Draws what Python sends (canvas.py) and reports the pointer (widget.py). No k-means here.

const PAGE = `
  <div class="km-picture"><canvas role="img" aria-label="The points, by cluster"></canvas></div>
  <div class="km-side">
    <div class="km-score">Inertia <b></b></div>
    <canvas role="img" aria-label="Inertia at each step"></canvas>
    <div class="km-sizes"></div>
  </div>
  <div class="km-words"><div class="km-sentence" role="status"></div><small></small></div>`;
const CROSS = `<svg viewBox="-11 -11 22 22"><path transform="rotate(45)"
  d="M-3-10h6v7h7v6h-7v7h-6v-7h-7v-6h7z"/></svg><b></b>`;
const CORNERS = { // Matplotlib's markers; "o" is a circle
  "^": [[0, -1.3], [1.25, 1], [-1.25, 1]],
  s: [[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]],
  D: [[0, -1.3], [1.3, 0], [0, 1.3], [-1.3, 0]],
  v: [[0, 1.3], [1.25, -1], [-1.25, -1]],
};
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const PLAY_MS = 900;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const bytes = (data) => data.buffer.slice(data.byteOffset, data.byteOffset + data.byteLength);

// A cleared, sharp drawing surface, in the ink and font of the page around it.
function surface(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const { color: ink, fontFamily } = getComputedStyle(canvas);
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `13px ${fontFamily}`;
  pen.lineJoin = "round";
  const using = (method) => (style, alpha, trace, lineWidth = 1) => {
    Object.assign(pen, { fillStyle: style, strokeStyle: style, globalAlpha: alpha, lineWidth });
    pen.beginPath();
    trace();
    pen[method]();
  };
  const line = (places) => places.forEach((at, i) => (i ? pen.lineTo(...at) : pen.moveTo(...at)));
  const mark = ([x, y], r, marker) => {
    if (marker in CORNERS) return line(CORNERS[marker].map(([u, v]) => [x + u * r, y + v * r]));
    pen.moveTo(x + r, y);
    pen.arc(x, y, r, 0, 2 * Math.PI);
  };
  const write = (text, x, y, textAlign = "left", globalAlpha = 0.75) =>
    Object.assign(pen, { fillStyle: ink, textAlign, globalAlpha }).fillText(text, x, y);
  const [fill, stroke] = [using("fill"), using("stroke")];
  return { pen, width, height, ink, fill, stroke, line, mark, write };
}

// Between data and pixels. Both axes have one scale, so distances look as they are.
function mapping([[left, bottom], [right, top]], width, height) {
  const scale = Math.min(width / (right - left), height / (top - bottom));
  const [x0, y0] = [(left + right) / 2, (bottom + top) / 2];
  return {
    scale,
    pixel: ([x, y]) => [width / 2 + (x - x0) * scale, height / 2 - (y - y0) * scale],
    place: ([x, y]) => [x0 + (x - width / 2) / scale, y0 - (y - height / 2) / scale],
  };
}

function drawAxes({ width, height, ink, stroke, line, write }, map, [across, up]) {
  const unit = 10 ** Math.floor(Math.log10(60 / map.scale));
  const gap = unit * [1, 2, 5, 10].find((times) => times * unit * map.scale >= 60);
  const [low, high] = [map.place([0, height]), map.place([width, 0])];
  for (const axis of up ? [0, 1] : [0]) {
    for (let tick = 0; tick < 50; tick++) {
      const value = (Math.ceil(low[axis] / gap) + tick) * gap;
      if (value > high[axis]) break;
      const [x, y] = map.pixel([value, value]);
      const text = String(Number(value.toPrecision(12)));
      stroke(ink, 0.07, () => line(axis ? [[0, y], [width, y]] : [[x, 0], [x, height]]));
      if (axis && y > 36 && y < height - 24) write(text, 5, y + 4);
      if (!axis && x > 24 && x < width - 24) write(text, x, height - 6, "center");
    }
  }
  write(`${across} →`, width - 6, height - 24, "right", 1);
  if (up) write(`↑ ${up}`, 5, 17, "left", 1);
}

function drawPicture(canvas, view, cloud, frame) {
  const tools = surface(canvas);
  const { pen, ink, fill, stroke, line, mark, write } = tools;
  const map = mapping(view.corners, tools.width, tools.height);
  const [xy, labels] = [new Float64Array(bytes(cloud.xy)), new Int8Array(bytes(frame.labels))];
  const point = (i) => map.pixel([xy[2 * i], xy[2 * i + 1]]);
  const r = clamp(20 / labels.length ** 0.3, 1, 7);

  frame.cells.forEach((cell, label) => {
    const trace = () => line([...cell, ...cell.slice(0, 1)].map(map.pixel));
    if (frame.cells.findIndex((other) => `${other}` === `${cell}`) < label) return; // a twin's
    fill(frame.looks[label][0], 0.12, trace);
    stroke(ink, 0.3, trace, 1.5);
  });
  drawAxes(tools, map, view.axes);
  fill(ink, 0.8, () => frame.changed.forEach((i) => mark(point(i), 1.3 * r + 1)));
  labels.forEach((label, i) => {
    const [colour, marker] = frame.looks.at(label);
    if (label >= 0 && labels.length <= 400) {
      const spoke = () => line([point(i), map.pixel(frame.centroids[label])]);
      stroke(colour, labels.length <= 40 ? 0.7 : 0.16, spoke);
    }
    if (r > 1.6) return fill(colour, 1, () => mark(point(i), r, marker));
    const [x, y] = point(i); // too small to have a shape, and squares are far quicker
    if (!i || label !== labels[i - 1]) Object.assign(pen, { fillStyle: colour, globalAlpha: 0.7 });
    pen.fillRect(Math.round(x) - 1, Math.round(y) - 1, 2, 2);
  });
  cloud.names.forEach((name, i) => write(name, point(i)[0] - 10, point(i)[1] + 19, "right", 1));
  frame.centroids.forEach((_, label) => {
    const path = frame.trail.map((centroids) => map.pixel(centroids[label]));
    stroke(ink, 0.85, () => line(path), 2);
    fill(ink, 1, () => path.slice(0, -1).forEach((place) => mark(place, 3.5)));
  });
  return map;
}

function drawChart(canvas, view, { inertias, step }) {
  const { width, height, ink, fill, stroke, line, mark, write } = surface(canvas);
  // A lone dot is set against the inertia of one big cluster, so that it moves during a drag.
  const top = Math.max(inertias.length > 1 ? 0 : view.spread, ...inertias) || 1;
  const steps = Math.max(inertias.length, 7);
  const [left, floor] = [14, height - 20];
  const dots = inertias.map((inertia, i) => [
    left + 8 + (i / (steps - 1)) * (width - left - 18),
    floor - (inertia / top) * (floor - 8),
  ]);
  stroke(ink, 0.4, () => line([[left, 0], [left, floor], [width, floor]]));
  write("0", 2, floor + 4);
  write(`step ${step}`, width - 2, height - 4, "right");
  stroke(ink, 0.25, () => line(dots), 2);
  stroke(ink, 1, () => line(dots.slice(0, step)), 2);
  if (steps < 30) fill(ink, 1, () => dots.slice(0, step).forEach((dot) => mark(dot, 3)));
  if (step) stroke(ink, 1, () => mark(dots[step - 1], 6.5), 2);
}

// Give `parent` exactly `length` children of a kind, keeping those it has, and return them.
function children(parent, tag, length, html) {
  const found = [...parent.querySelectorAll(`:scope > ${tag}`)];
  found.splice(length).forEach((extra) => extra.remove());
  while (found.length < length) {
    found.push(parent.appendChild(Object.assign(document.createElement(tag), { innerHTML: html })));
  }
  return found;
}

function render({ model, el }) {
  el.classList.add("km-canvas");
  el.innerHTML = PAGE;
  const find = (selector) => el.querySelector(selector);
  const [picture, canvas] = [find(".km-picture"), find(".km-picture canvas")];
  let map, crosses, held, timer, request;

  // One message at a time. While Python is busy, a later move replaces an earlier one.
  const queue = [];
  let waiting;
  function sendNext() {
    waiting = queue.length > 0;
    el.classList.toggle("km-waiting", waiting);
    if (!waiting) return redraw();
    model.send(queue.shift());
  }
  function report(message) {
    const last = queue.at(-1);
    if (last?.event === "move" && message.event === "move" && last.centroid === message.centroid) {
      queue.pop();
    }
    queue.push(message);
    if (!waiting) sendNext();
  }

  function put(cross, [x, y]) {
    const inside = [clamp(x, 0, canvas.clientWidth), clamp(y, 0, canvas.clientHeight)];
    cross.classList.toggle("km-outside", inside[0] !== x || inside[1] !== y);
    cross.style.translate = `${inside[0]}px ${inside[1]}px`;
    cross.pixel = inside;
  }

  function draw() {
    request = null;
    if (!canvas.clientWidth) return;
    const [view, frame] = [model.get("view"), model.get("frame")];
    map = drawPicture(canvas, view, model.get("cloud"), frame);
    drawChart(find(".km-side canvas"), view, frame);
    picture.dataset.tool = model.get("tool");
    picture.classList.toggle("km-glide", frame.step > 1 && !held);
    crosses = children(picture, "button", frame.centroids.length, CROSS);
    crosses.forEach((cross, label) => {
      cross.style.fill = frame.looks[label][0];
      cross.lastChild.textContent = label;
      cross.ariaLabel = `Centroid ${label}: drag it, or use the arrow keys`;
      if (!(waiting && cross === document.activeElement && frame.step < 2)) {
        put(cross, map.pixel(frame.centroids[label])); // unless it has run ahead of Python
      }
    });
    children(find(".km-sizes"), "div", frame.sizes.length, CROSS).forEach((row, label) => {
      const size = frame.sizes[label];
      row.style.fill = frame.looks[label][0];
      row.lastChild.textContent = label;
      row.dataset.size = `${size.toLocaleString("en")} point${size === 1 ? "" : "s"}`;
    });
    find(".km-score b").textContent = frame.inertia;
    if (find(".km-sentence").textContent !== frame.sentence) {
      find(".km-sentence").textContent = frame.sentence; // or a screen reader repeats it
    }
    find(".km-sentence").classList.toggle("km-problem", frame.problem);
    find("small").textContent = frame.note;
    clearTimeout(timer);
    if (model.get("playing") && !waiting) {
      timer = setTimeout(() => report({ event: "tick", step: frame.step }), PLAY_MS);
    }
  }
  const redraw = () => (request ??= requestAnimationFrame(draw));

  function point(event, [x, y], cross, reach = 12) {
    const pixel = [clamp(x, 0, canvas.clientWidth), clamp(y, 0, canvas.clientHeight)];
    if (cross) put(cross, pixel);
    const centroid = cross ? crosses.indexOf(cross) : null;
    report({ event, place: map.place(pixel), reach: reach / map.scale, centroid });
  }
  function follow(event, e) {
    const box = canvas.getBoundingClientRect();
    const zoom = canvas.clientWidth / box.width; // a slide may be scaled
    const pixel = [(e.clientX - box.left) * zoom, (e.clientY - box.top) * zoom];
    if (held.cross) held.offset ??= pixel.map((value, axis) => held.cross.pixel[axis] - value);
    if (held.cross && event === "down") return; // picking a centroid up does not move it
    const [dx, dy] = held.offset ?? [0, 0];
    point(event, [pixel[0] + dx, pixel[1] + dy], held.cross, e.pointerType === "touch" ? 24 : 12);
  }
  picture.onpointerdown = (e) => {
    if (e.button || held || !map) return;
    const cross = e.target.closest("button");
    // A finger on the background may be scrolling the page, so there only a tap counts.
    const tap = e.pointerType === "touch" && !cross && model.get("tool") === "centroids";
    held = { id: e.pointerId, cross, tap };
    picture.classList.remove("km-glide");
    (cross ?? canvas).setPointerCapture(e.pointerId);
    cross?.focus({ preventScroll: true });
    if (!tap) follow("down", e);
  };
  picture.onpointermove = (e) => held?.id === e.pointerId && !held.tap && follow("move", e);
  picture.onpointerup = (e) => held?.id === e.pointerId && held.tap && follow("down", e);
  picture.onlostpointercapture = (e) => held?.id === e.pointerId && (held = null);
  picture.onkeydown = (e) => {
    if (!(e.key in ARROWS)) return;
    e.preventDefault();
    const moved = e.target.pixel.map((value, axis) => value + 10 * ARROWS[e.key][axis]);
    point("move", moved, e.target);
  };

  // Keys pressed on the controls are not JupyterLab's shortcuts, except to run or save.
  const keepKeys = (e) => {
    const forLab = e.ctrlKey || e.metaKey || (e.shiftKey && e.key === "Enter");
    if (e.target.closest?.(".km-explorer")) {
      e.target.toggleAttribute("data-lm-suppress-shortcuts", !forLab);
    }
  };
  window.addEventListener("keydown", keepKeys, true);

  for (const name of ["view", "cloud", "frame", "tool", "playing"]) {
    model.on(`change:${name}`, redraw);
  }
  model.on("change:heard", () => waiting && sendNext());
  const [resizes, themes] = [new ResizeObserver(redraw), new MutationObserver(redraw)];
  resizes.observe(picture);
  themes.observe(document.body, { attributes: true });
  return () => {
    window.removeEventListener("keydown", keepKeys, true);
    resizes.disconnect();
    themes.disconnect();
    clearTimeout(timer);
  };
}

export default { render };
