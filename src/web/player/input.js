// The mouse, fingers and keys.
/** @import { Player } from "./player.js" */

const ZOOM_PER_STEP = 1 / 0.9;
const MAGNIFICATION_PER_STEP = 1.25;
// By a wheel event's deltaMode: pixels, lines or pages.
const WHEEL_UNITS_PER_STEP = [100, 3, 1];

/** @type {(player: Player, event: MouseEvent) => number[]} */
function placeOf({ canvas, playback }, event) {
  const box = canvas.getBoundingClientRect();
  return [
    ((event.clientX - box.left) * playback.width) / box.width,
    ((box.bottom - event.clientY) * playback.height) / box.height,
  ];
}

/**
 * Offsets and places are in the frame's pixels, here and below.
 * @type {(player: Player, offset: number[]) => void}
 */
function pan({ playback, scene }, [dx, dy]) {
  const { camera, magnification, time, width, height } = playback;
  const pictureHeight = height * magnification.factor;
  if (scene.page.magnifies) magnification.pan([dx / width, dy / height]);
  else camera.pan(time, dx / pictureHeight, dy / pictureHeight);
}

/** @type {(player: Player, ratio: number, place: number[]) => void} */
function zoom({ playback, scene }, ratio, [x, y]) {
  const { camera, magnification, time, width, height } = playback;
  if (scene.page.magnifies) magnification.zoom(ratio, [x / width, y / height]);
  else camera.zoom(time, 1 / ratio);
}

/**
 * Two fingers pan by their middle, and zoom by their distance.
 * @type {(player: Player, from: number[], to: number[], other: number[]) => void}
 */
function pinch(player, from, to, other) {
  const before = Math.hypot(from[0] - other[0], from[1] - other[1]);
  const after = Math.hypot(to[0] - other[0], to[1] - other[1]);
  const middle = [(to[0] + other[0]) / 2, (to[1] + other[1]) / 2];
  pan(player, [(to[0] - from[0]) / 2, (to[1] - from[1]) / 2]);
  if (before > 0 && after > 0) zoom(player, after / before, middle);
}

/** @type {(player: Player, from: number[], to: number[], pans: boolean) => void} */
function drag(player, from, to, pans) {
  const { camera, magnification, time, height } = player.playback;
  const pictureHeight = height * magnification.factor;
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  if (pans) pan(player, [dx, dy]);
  else camera.turn(time, dx / pictureHeight, dy / pictureHeight);
}

/** @param {Player} player */
export function listenToPointer(player) {
  const { canvas, playback } = player;
  const { readsCamera, readsHover, magnifies } = player.scene.page;
  /** @param {PointerEvent} event */
  const pans = (event) => event.shiftKey || event.buttons > 1;
  /**
   * The places of those that are down, by their ids. The shader sees the first.
   * @type {Map<number, number[]>}
   */
  const pointers = new Map();

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, placeOf(player, event));
    // A shader that reads iMouse would move too while its picture is panned.
    if (pointers.size > 1 || (magnifies && pans(event))) playback.release();
    else playback.press(placeOf(player, event));
    player.step();
  });
  canvas.addEventListener("pointermove", (event) => {
    const from = pointers.get(event.pointerId);
    const to = placeOf(player, event);
    if (event.isPrimary) playback.placePointer(to);
    if (readsHover) player.redraw();
    if (!from || from.every((value, axis) => value === to[axis])) return;
    pointers.set(event.pointerId, to);
    const other = [...pointers.values()].find((place) => place !== to);
    if (other) pinch(player, from, to, other);
    else drag(player, from, to, pans(event));
    player.step();
  });
  canvas.addEventListener("lostpointercapture", (event) => {
    pointers.delete(event.pointerId);
    if (!pointers.size) playback.release();
    player.redraw();
  });
  if (!readsCamera && !magnifies) return;

  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  /** @param {WheelEvent} event */
  const turnWheel = (event) => {
    event.preventDefault();
    const steps = -event.deltaY / WHEEL_UNITS_PER_STEP[event.deltaMode];
    const perStep = magnifies ? MAGNIFICATION_PER_STEP : ZOOM_PER_STEP;
    zoom(player, perStep ** steps, placeOf(player, event));
    player.redraw();
  };
  canvas.addEventListener("wheel", turnWheel, { passive: false });
}

/** @param {Player} player */
export function listenToKeys(player) {
  const { playback, heldCodes } = player;
  const { readsKeys } = player.scene.page;
  addEventListener("keydown", (event) => {
    // A control that has the focus keeps its keys.
    if (event.target !== document.body) return;
    heldCodes.add(event.code);
    playback.setKey(event.keyCode, true);
    player.redraw();
    if (event.code === "Space" && !readsKeys && !event.repeat) player.isPaused = !player.isPaused;
    // These would scroll a page that this one is framed in.
    if (/^(Space|Arrow|Page|Home|End)/.test(event.code) && readsKeys) event.preventDefault();
  });
  addEventListener("keyup", (event) => {
    heldCodes.delete(event.code);
    playback.setKey(event.keyCode, false);
    player.redraw();
  });
  addEventListener("blur", () => {
    heldCodes.clear();
    for (const key of playback.keys.keys()) playback.setKey(key, false);
    player.redraw();
  });
}
