// The mouse, fingers and keys.
/** @import { Player } from "./player.js" */

const ZOOM_PER_STEP = 0.9;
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
 * Two fingers pan by their middle, and zoom by their distance.
 * @type {(player: Player, from: number[], to: number[], other: number[]) => void}
 */
function pinch({ playback: { camera, time, height } }, from, to, other) {
  const before = Math.hypot(from[0] - other[0], from[1] - other[1]);
  const after = Math.hypot(to[0] - other[0], to[1] - other[1]);
  camera.pan(time, (to[0] - from[0]) / height / 2, (to[1] - from[1]) / height / 2);
  if (before > 0 && after > 0) camera.zoom(time, before / after);
}

/** @type {(player: Player, from: number[], to: number[], pans: boolean) => void} */
function drag({ playback }, from, to, pans) {
  const [dx, dy] = to.map((value, axis) => (value - from[axis]) / playback.height);
  if (pans) playback.camera.pan(playback.time, dx, dy);
  else playback.camera.turn(playback.time, dx, dy);
}

/** @param {Player} player */
export function listenToPointer(player) {
  const { canvas, playback } = player;
  /**
   * The places of those that are down, by their ids. The shader sees the first.
   * @type {Map<number, number[]>}
   */
  const pointers = new Map();

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, placeOf(player, event));
    if (pointers.size === 1) playback.press(placeOf(player, event));
    player.step();
  });
  canvas.addEventListener("pointermove", (event) => {
    const from = pointers.get(event.pointerId);
    const to = placeOf(player, event);
    if (event.isPrimary) playback.placePointer(to);
    if (player.scene.page.readsHover) player.redraw();
    if (!from || from.every((value, axis) => value === to[axis])) return;
    pointers.set(event.pointerId, to);
    const other = [...pointers.values()].find((place) => place !== to);
    if (other) pinch(player, from, to, other);
    else drag(player, from, to, event.shiftKey || event.buttons > 1);
    player.step();
  });
  canvas.addEventListener("lostpointercapture", (event) => {
    pointers.delete(event.pointerId);
    if (!pointers.size) playback.release();
    player.redraw();
  });
  if (!player.scene.page.readsCamera) return;

  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  /** @param {WheelEvent} event */
  const zoom = (event) => {
    event.preventDefault();
    const steps = -event.deltaY / WHEEL_UNITS_PER_STEP[event.deltaMode];
    playback.camera.zoom(playback.time, ZOOM_PER_STEP ** steps);
    player.redraw();
  };
  canvas.addEventListener("wheel", zoom, { passive: false });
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
