// Decides when to draw, and at what size.
/** @import { Playback } from "./playback.js" */
/** @import { Scene } from "./scene.js" */

// A phone's densest pixels cost much and show little.
const MAX_PIXEL_RATIO = 2;
// Time stands still beyond this, as it does in a hidden tab.
const MAX_STEP_SECONDS = 0.5;
// How long the frames before the first may be drawn without a break.
const SEEK_SLICE_MILLISECONDS = 100;
const SHIFTED_FLIGHT_SPEED = 4;

export class Player {
  isPaused = false;
  /** The part of the screen's resolution to draw at. */
  scale = 1;
  /**
   * The keys that are down, by their place on the keyboard.
   * @type {Set<string>}
   */
  heldCodes = new Set();
  #needsDraw = false;
  #needsStep = false;
  #needsRewind = false;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Scene} scene
   * @param {Playback} playback
   * @param {number[] | undefined} fixedSize
   */
  constructor(canvas, scene, playback, fixedSize) {
    this.canvas = canvas;
    this.scene = scene;
    this.playback = playback;
    this.fixedSize = fixedSize;
    canvas.classList.toggle("fixed", Boolean(fixedSize));
  }

  /** Something has changed that the picture may show. */
  redraw() {
    this.#needsDraw = true;
  }

  /** The same, and feedback moves on even while paused. */
  step() {
    this.#needsStep = true;
  }

  rewind() {
    this.#needsRewind = true;
  }

  #resize() {
    const { canvas, playback } = this;
    const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO) * this.scale;
    const filling = [canvas.clientWidth * ratio, canvas.clientHeight * ratio];
    const [width, height] = (this.fixedSize ?? filling).map((side) => Math.round(side) || 1);
    playback.width = width;
    playback.height = height;
    if (canvas.width === width && canvas.height === height) return;
    canvas.width = width;
    canvas.height = height;
    this.redraw();
  }

  /** @param {(hasHistory: boolean) => boolean} [isWanted] */
  #draw(isWanted) {
    this.scene.draw(this.playback, isWanted);
    this.scene.show();
    this.#needsDraw = false;
  }

  #drawFrame() {
    this.#draw();
    this.playback.endFrame();
    this.#needsStep = false;
  }

  /**
   * Draws the first frame, after any that its buffers depend on.
   * @type {(frame: number, time: number | undefined, report: (part: number) => void) => Promise<void>}
   */
  async seek(frame, time, report) {
    const { playback, scene } = this;
    this.#resize();
    let sliceStart = performance.now();
    for (let earlier = 0; scene.page.hasState && earlier < frame; earlier++) {
      playback.setClock(earlier);
      scene.draw(playback, (hasHistory) => hasHistory);
      // This waits for the device, so that the time below is the time that it took.
      scene.gpu.check("draw the shader");
      if (performance.now() - sliceStart < SEEK_SLICE_MILLISECONDS) continue;
      report(earlier / frame);
      await new Promise((resolve) => setTimeout(resolve));
      sliceStart = performance.now();
    }
    playback.setClock(frame, time);
    this.#drawFrame();
    scene.gpu.check("draw the shader");
  }

  /** @param {number} seconds */
  #fly(seconds) {
    const { camera, time } = this.playback;
    /** @param {string} code */
    const held = (code) => Number(this.heldCodes.has(code));
    const direction = [
      held("KeyD") - held("KeyA"),
      held("KeyE") - held("KeyQ"),
      held("KeyS") - held("KeyW"),
    ];
    if (!camera.now.flies || !direction.some(Boolean)) return;
    const speed = held("ShiftLeft") || held("ShiftRight") ? SHIFTED_FLIGHT_SPEED : 1;
    camera.fly(time, direction, seconds * speed);
    this.redraw();
  }

  /** @param {number} elapsed seconds since the last call */
  update(elapsed) {
    const { playback, scene } = this;
    const { hasState, isAnimated, readsCamera } = scene.page;
    const seconds = elapsed > 0 ? Math.min(elapsed, MAX_STEP_SECONDS) : 1 / playback.start.fps;
    this.#resize();
    this.#fly(seconds);
    if (this.#needsRewind) {
      this.#needsRewind = false;
      scene.rewind();
      playback.setClock(0);
      this.step();
    } else if (!this.isPaused) {
      playback.advance(seconds);
      playback.followCalendar();
      if (isAnimated || (readsCamera && playback.camera.isAnimated)) this.step();
    } else if (this.#needsStep && hasState) {
      playback.frame++;
    }
    if (this.#needsStep || (this.#needsDraw && !hasState)) this.#drawFrame();
    else if (this.#needsDraw) this.#draw((hasHistory) => !hasHistory);
  }
}
