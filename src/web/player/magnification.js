// The part of the picture that is on show, as playback/magnification.h has it. Places and offsets
// are fractions of the frame.
/** @import { Start } from "./page.js" */
import { clamp } from "./camera.js";

export class Magnification {
  /** @param {Start["magnification"]} start */
  constructor({ factor, center, minFactor, maxFactor }) {
    this.factor = factor;
    this.minFactor = minFactor;
    this.maxFactor = maxFactor;
    /** The place in the whole picture that is at the frame's bottom left. */
    this.corner = center.map((middle) => middle - 0.5 / factor);
  }

  /** @param {number[]} offset */
  pan(offset) {
    this.corner = this.corner.map((value, axis) => value - offset[axis] / this.factor);
  }

  /**
   * What is at `place` stays there.
   * @type {(ratio: number, place: number[]) => void}
   */
  zoom(ratio, place) {
    const before = this.factor;
    this.factor = clamp(before * ratio, this.minFactor, this.maxFactor);
    const shrinkage = 1 / before - 1 / this.factor;
    this.corner = this.corner.map((value, axis) => value + place[axis] * shrinkage);
  }
}
