// Starts the player. The body's data-state is "loading", then "ready" or "failed".
/** @import { Page } from "./page.js" */
import { byId, connectControls, updateControls } from "./controls.js";
import { Gpu } from "./gpu.js";
import { listenToKeys, listenToPointer } from "./input.js";
import { Playback } from "./playback.js";
import { Player } from "./player.js";
import { Scene } from "./scene.js";

/** @param {string} text */
function say(text) {
  byId("message").textContent = text;
  byId("message").hidden = !text;
}

/** @param {string} text */
function warn(text) {
  byId("warning").textContent = text;
  byId("warning").hidden = false;
  byId("warning").onclick = () => (byId("warning").hidden = true);
}

/**
 * The first failure is the cause of any others.
 * @param {unknown} error
 */
function fail(error) {
  if (document.body.dataset.state === "failed") return;
  document.body.dataset.state = "failed";
  say(error instanceof Error ? error.message : String(error));
}

/**
 * Reads an address's fragment, such as "#frame=30&size=640x360".
 * @param {Page["start"]} start
 */
function readFragment({ size, frame, time, rate }) {
  /** @type {{ size?: number[], frame: number, time?: number, isPaused: boolean }} */
  const wanted = { size, frame, time, isPaused: false };
  for (const [name, value] of new URLSearchParams(location.hash.slice(1))) {
    const number = Number(value);
    if (name === "size" && /^[1-9]\d*x[1-9]\d*$/.test(value))
      wanted.size = value.split("x").map(Number);
    else if (name === "frame" && /^\d+$/.test(value))
      Object.assign(wanted, { frame: number, time: undefined, isPaused: true });
    else if (name === "time" && /^\d*\.?\d+$/.test(value))
      Object.assign(wanted, { frame: Math.round(number * rate), time: number, isPaused: true });
    else warn(`The address has "${name}=${value}", which is not frame=N, time=T or size=WxH.`);
  }
  return wanted;
}

/** @param {Player} player */
async function play(player) {
  let before = performance.now();
  while (document.body.dataset.state !== "failed") {
    updateControls(player);
    /** @type {number} */
    const now = await new Promise(requestAnimationFrame);
    player.update((now - before) / 1000);
    before = now;
  }
}

async function start() {
  /** @type {Page} */
  const page = JSON.parse(byId("page").textContent ?? "");
  const canvas = /** @type {HTMLCanvasElement} */ (byId("picture"));
  const wanted = readFragment(page.start);
  addEventListener("hashchange", () => location.reload());
  canvas.addEventListener("webglcontextlost", () =>
    fail("The browser stopped drawing. The shader may be too heavy for this device."),
  );
  const scene = await Scene.load(Gpu.open(canvas, warn), page);
  const player = new Player(canvas, scene, new Playback(page), wanted.size);
  player.isPaused = wanted.isPaused;
  if (!player.isPaused) player.playback.followCalendar();
  await player.seek(wanted.frame, wanted.time, (part) => say(`${Math.floor(100 * part)}%`));
  if (document.body.dataset.state === "failed") return;
  listenToPointer(player);
  listenToKeys(player);
  connectControls(player);
  say("");
  document.body.dataset.state = "ready";
  await play(player);
}

say("Loading…");
start().catch(fail);
