// All that a frame depends on besides the buffers: clock, pointer, keys, camera and parameters.
/** @import { Page } from "./page.js" */
import { Camera, clamp } from "./camera.js";
import { Magnification } from "./magnification.js";

export const KEY_COUNT = 256;
// Where each row of the keyboard's texture starts.
const [HELD, PRESSED, TOGGLED, RELEASED] = [0, 1, 2, 3].map((row) => row * KEY_COUNT);
const DOWN = 255;
// The sign of iMouse.zw has a meaning, so a place left of or below the picture becomes this.
const MIN_MAGNIFIED_MOUSE = 1e-3;

export class Playback {
  width = 1;
  height = 1;
  frame = 0;
  time = 0;
  timeDelta = 0;
  frameRate = 0;
  isButtonDown = false;
  keys = new Uint8Array(RELEASED + KEY_COUNT);

  /** @param {Page} page */
  constructor({ start, parameters }) {
    this.start = start;
    this.mouse = [...start.mouse];
    this.pointer = [...start.pointer];
    this.date = start.date;
    this.wasClicked = false;
    this.camera = new Camera(start.camera);
    this.magnification = new Magnification(start.magnification);
    this.startParameters = new Map(
      parameters.map(({ name, values }) => [name, values.map(Number)]),
    );
    /**
     * Those that the controls have changed. Until then, each pass has its own default.
     * @type {Map<string, number[]>}
     */
    this.parameters = new Map();
  }

  goHome() {
    this.camera = new Camera(this.start.camera);
    this.magnification = new Magnification(this.start.magnification);
  }

  get view() {
    return this.camera.viewAt(this.time);
  }

  /** @param {number} time */
  #wrap(time) {
    return this.start.loop ? time % this.start.loop : time;
  }

  /**
   * Without a time, the frame has its own at the fixed step.
   * @type {(frame: number, time?: number) => void}
   */
  setClock(frame, time) {
    const { fps, rate, loop } = this.start;
    const frameInLoop = loop ? frame % Math.round(loop * rate) : frame;
    this.frame = frame;
    this.time = this.#wrap(time ?? frameInLoop / rate);
    this.timeDelta = 1 / rate;
    this.frameRate = fps;
  }

  /** @param {number} seconds */
  advance(seconds) {
    this.frame++;
    this.time = this.#wrap(this.time + seconds);
    this.timeDelta = seconds;
    this.frameRate = 1 / seconds;
  }

  followCalendar() {
    if (this.start.dateIsFixed) return;
    const now = new Date();
    const minutes = now.getHours() * 60 + now.getMinutes();
    const seconds = minutes * 60 + now.getSeconds() + now.getMilliseconds() / 1000;
    this.date = [now.getFullYear(), now.getMonth(), now.getDate(), seconds - this.time];
  }

  /** A click or a key press is seen by one frame only. */
  endFrame() {
    if (this.wasClicked) this.mouse[3] = 0 - this.mouse[3];
    this.wasClicked = false;
    this.keys.fill(0, PRESSED, PRESSED + KEY_COUNT);
    this.keys.fill(0, RELEASED, RELEASED + KEY_COUNT);
  }

  /** @param {number[]} place in the frame's pixels */
  #inPicture([x, y]) {
    const { factor, corner } = this.magnification;
    return [x / factor + corner[0] * this.width, y / factor + corner[1] * this.height];
  }

  /** @param {number[]} place in the frame's pixels, from the bottom left */
  placePointer([x, y]) {
    this.pointer = this.#inPicture([x, y]);
    if (!this.isButtonDown) return;
    const { factor, corner } = this.magnification;
    const min = factor === 1 && !corner.some(Boolean) ? 0 : MIN_MAGNIFIED_MOUSE;
    const pixel = [clamp(Math.floor(x), 0, this.width - 1), clamp(Math.floor(y), 0, this.height)];
    this.#inPicture(pixel).forEach((value, axis) => (this.mouse[axis] = Math.max(value, min)));
  }

  /** @param {number[]} place */
  press(place) {
    this.isButtonDown = true;
    this.wasClicked = true;
    this.placePointer(place);
    this.mouse[2] = this.mouse[0];
    this.mouse[3] = this.mouse[1];
  }

  release() {
    this.isButtonDown = false;
    this.mouse[2] = 0 - Math.abs(this.mouse[2]);
  }

  /** @type {(key: number, isDown: boolean) => void} */
  setKey(key, isDown) {
    if (key >= KEY_COUNT || isDown === this.keys[HELD + key] > 0) return;
    this.keys[HELD + key] = isDown ? DOWN : 0;
    this.keys[(isDown ? PRESSED : RELEASED) + key] = DOWN;
    if (isDown) this.keys[TOGGLED + key] ^= DOWN;
  }
}
