// The bird's-eye player. An actor is [id, kind, x, y, yaw, length, width], and the car under test comes first.
(() => {
  const byId = (id) => document.getElementById(id);
  if (!byId("cases")) return;
  const PEDESTRIAN = 2, DETECTED = "#19c2a8", BRAKING = "#ff6a3d", CAR = "#4c93ff";
  const buttons = [...document.querySelectorAll("#cases .list button")];
  const slider = byId("time");
  let frames = [], view, clock = 0, playing = false, lastTick = 0;

  function pen(canvas) {
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    return [context, canvas.clientWidth, canvas.clientHeight];
  }

  function bounds(points, margin) {
    const ends = (axis) => points.reduce(([low, high], point) =>
      [Math.min(low, point[axis] - margin), Math.max(high, point[axis] + margin)], [Infinity, -Infinity]);
    return [ends(0), ends(1)];
  }

  function stroke(context, points, colour, width, dashes = []) {
    context.beginPath();
    points.forEach(([x, y]) => context.lineTo(x, y));
    Object.assign(context, { strokeStyle: colour, lineWidth: width, lineJoin: "round" });
    context.setLineDash(dashes);
    context.stroke();
    context.setLineDash([]);
  }

  function drawRoad(context, left, right) {
    context.fillStyle = "#39434f";
    if (data.roads) {
      for (const outline of data.roads) {
        stroke(context, outline, "#39434f", 0.1);
        context.fill();
      }
      return;
    }
    const y = frames[0].actors[0][3], start = Math.floor(left / 6) * 6;
    context.fillRect(left, y - 1.95, right - left, 7.4);
    for (const [offset, dashes] of [[-1.75, []], [1.75, [3, 3]], [5.25, []]])
      stroke(context, [[start, y + offset], [right, y + offset]], "#aab4c0", 0.1, dashes);
  }

  function drawActor(context, [, kind, x, y, yaw, length, width], colour, scale) {
    context.save();
    context.translate(x, y);
    context.rotate(yaw);
    if (kind === PEDESTRIAN) {
      context.fillStyle = "#ffd54a44";
      context.beginPath();
      context.arc(0, 0, 9 / scale, 0, 7);
      context.fill();
    }
    context.fillStyle = kind === PEDESTRIAN ? "#ffd54a" : colour;
    context.beginPath();
    context.roundRect(-length / 2, -width / 2, length, width, Math.min(width / 2, 0.35));
    context.fill();
    context.fillStyle = "#17212b88";
    if (kind !== PEDESTRIAN) context.fillRect(length / 2 - 1.7, -width * 0.38, 0.7, width * 0.76);
    context.restore();
  }

  function drawStage(index) {
    const [context, width, height] = pen(byId("stage")), frame = frames[index], ego = frame.actors[0];
    const [[left, right], [bottom, top]] = view;
    // A long run does not fit at a size that can be read, so the view follows the car.
    const scale = Math.min(Math.max(width / (right - left), data.roads ? 0 : 16), height / (top - bottom), 30);
    const half = width / scale / 2;
    const middle = 2 * half >= right - left ? (left + right) / 2
      : Math.min(Math.max(ego[2] + half * 0.6, left + half), right - half);
    context.fillStyle = "#1d2731";
    context.fillRect(0, 0, width, height);
    context.save();
    context.translate(width / 2, height / 2);
    context.scale(scale, -scale);
    context.translate(-middle, -(bottom + top) / 2);
    drawRoad(context, middle - half, middle + half);
    frames.slice(0, index + 1).forEach((past, n) => {
      if (n) stroke(context, [frames[n - 1], past].map((it) => it.actors[0].slice(2, 4)),
        past.command < 0 ? BRAKING : CAR + "66", past.command < 0 ? 0.5 : 0.25);
      context.fillStyle = DETECTED + "99";
      for (const [x, y] of past.detections) context.fillRect(x - 0.09, y - 0.09, 0.18, 0.18);
    });
    for (const [id] of frame.actors.filter((actor) => actor[1] === PEDESTRIAN)) {
      const path = frames.flatMap((it) => it.actors.filter((actor) => actor[0] === id).map((at) => at.slice(2, 4)));
      stroke(context, path, "#ffd54a99", 0.1, [0.4, 0.3]);
    }
    frame.actors.forEach((actor, n) =>
      drawActor(context, actor, n ? "#8b98a7" : frame.command < 0 ? BRAKING : CAR, scale));
    for (const [x, y] of frame.detections) {
      const size = 12 / scale;
      stroke(context, [ego.slice(2, 4), [x, y]], DETECTED + "77", 1 / scale);
      Object.assign(context, { strokeStyle: DETECTED, lineWidth: 2 / scale });
      context.strokeRect(x - size, y - size, 2 * size, 2 * size);
    }
    context.restore();
    const state = [`${frame.time.toFixed(2)} s`, `${frame.speed.toFixed(1)} m/s`];
    if (frame.detections.length) state.push("detection");
    if (frame.command < 0) state.push(`braking at ${(-frame.command).toFixed(1)} m/s²`);
    context.fillStyle = "#17212bdd";
    context.fillRect(0, 0, width, 36);
    Object.assign(context, { fillStyle: "white", font: "14px system-ui, sans-serif" });
    context.fillText(state.join("   ·   "), 14, 24);
    context.fillText("10 m", 22 + 10 * scale, height - 12);
    stroke(context, [[14, height - 16], [14 + 10 * scale, height - 16]], "white", 2);
    slider.setAttribute("aria-valuetext", state.join(", "));
  }

  function drawTimeline(index) {
    const [context, width, height] = pen(byId("timeline")), step = width / Math.max(frames.length - 1, 1);
    const fastest = Math.max(...frames.map((frame) => frame.speed), 0.1);
    context.fillStyle = "#eef2f6";
    context.fillRect(0, 0, width, height);
    frames.forEach((frame, n) => {
      for (const [shown, colour, y] of [[frame.detections.length, DETECTED, 12], [frame.command < 0, BRAKING, 6]]) {
        context.fillStyle = colour;
        if (shown) context.fillRect((n - 0.5) * step, height - y, step + 1, 6);
      }
    });
    stroke(context, frames.map((it, n) => [n * step, (height - 14) - (height - 18) * it.speed / fastest]), "#1f6feb", 2);
    stroke(context, [[index * step, 0], [index * step, height]], "#17212b", 3);
  }

  function draw() {
    if (!frames.length) return;
    drawStage(slider.valueAsNumber);
    drawTimeline(slider.valueAsNumber);
  }

  function play(wanted) {
    playing = wanted && frames.length > 0;
    byId("play").textContent = playing ? "Pause" : "Play";
  }

  function tick(now) {
    if (playing) {
      const pause = 1.5; // s on the last frame, before it starts over
      clock = (clock + Math.min(now - lastTick, 100) / 1000 * byId("pace").value) % (frames.at(-1).time + pause);
      const index = Math.max(frames.findLastIndex((frame) => frame.time <= clock), 0);
      if (index !== slider.valueAsNumber) {
        slider.value = index;
        draw();
      }
    }
    lastTick = now;
    requestAnimationFrame(tick);
  }

  function show(chosen) {
    const film = data.films[chosen];
    buttons.forEach((button, n) => button.setAttribute("aria-pressed", n === chosen));
    document.querySelectorAll("#cases .case").forEach((details, n) => (details.hidden = n !== chosen));
    frames = film.frames ?? [];
    byId("player").hidden = byId("key").hidden = !frames.length;
    byId("source").textContent = film.source ?? film.missing;
    const framed = (actor, n) => !data.roads || n === 0; // at a junction, the car's own way
    view = bounds(frames.flatMap((frame) => frame.actors.filter(framed).map((at) => at.slice(2, 4))), data.roads ? 12 : 6);
    slider.max = Math.max(frames.length - 1, 0);
    slider.value = clock = 0;
    play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
    draw();
  }

  buttons.forEach((button, n) => button.addEventListener("click", () => show(n)));
  byId("play").addEventListener("click", () => play(!playing));
  slider.addEventListener("input", () => {
    play(false);
    clock = frames[slider.valueAsNumber].time;
    draw();
  });
  addEventListener("resize", draw);
  show(0);
  requestAnimationFrame(tick);
})();
