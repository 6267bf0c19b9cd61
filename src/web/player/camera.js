// The host camera, which moves as playback/camera.c and playback/view.c have it.
/** @import { CameraSetting, Segment, View } from "./page.js" */

const RADIANS = Math.PI / 180;
const DEGREES_PER_HEIGHT = 180;
const MIN_DISTANCE = 1e-3;
const MAX_DISTANCE = 1e6;

/** @type {(value: number, min: number, max: number) => number} */
export const clamp = (value, min, max) => Math.min(Math.max(value, min), max);
/** @type {(from: number, to: number, part: number) => number} */
const mix = (from, to, part) => from + (to - from) * part;

/** @param {View} view */
function basisOf(view) {
  return new DOMMatrix().rotate(0, view.yaw, 0).rotate(-view.elevation, 0, 0).rotate(view.roll);
}

/** @param {View} view */
export function worldFromCamera(view) {
  const atTarget = new DOMMatrix().translate(...view.target);
  return atTarget.multiply(basisOf(view)).translate(0, 0, view.distance);
}

/** @param {DOMMatrix} matrix */
export function originOf(matrix) {
  return [matrix.m41, matrix.m42, matrix.m43];
}

/** @param {View} view */
function halfHeightOf(view) {
  return Math.max(view.distance, MIN_DISTANCE) * Math.tan((view.fov * RADIANS) / 2);
}

/** @type {(view: View, aspect: number) => DOMMatrix} */
export function clipFromCamera(view, aspect) {
  const { nearPlane, farPlane } = view;
  const matrix = new DOMMatrix();
  const top = view.isOrthographic ? halfHeightOf(view) : Math.tan((view.fov * RADIANS) / 2);
  matrix.m11 = 1 / (top * aspect);
  matrix.m22 = 1 / top;
  if (view.isOrthographic) {
    matrix.m33 = 2 / (nearPlane - farPlane);
    matrix.m43 = (nearPlane + farPlane) / (nearPlane - farPlane);
  } else {
    matrix.m33 = (nearPlane + farPlane) / (nearPlane - farPlane);
    matrix.m34 = -1;
    matrix.m43 = (2 * nearPlane * farPlane) / (nearPlane - farPlane);
    matrix.m44 = 0;
  }
  return matrix;
}

/** @param {DOMMatrix} basis */
function anglesOf(basis) {
  const yaw = Math.atan2(basis.m31, basis.m33) / RADIANS;
  const elevation = Math.atan2(basis.m32, Math.hypot(basis.m31, basis.m33)) / RADIANS;
  const rest = new DOMMatrix().rotate(elevation, 0, 0).rotate(0, -yaw, 0).multiply(basis);
  return { yaw, elevation, roll: Math.atan2(rest.m12, rest.m11) / RADIANS };
}

/**
 * Turns about one axis, and eases in and out.
 * @type {(segment: Segment, time: number) => View}
 */
function viewInSegment({ start, end, from, middle, to }, time) {
  if (time <= start) return from;
  if (time >= end) return to;
  const progress = (time - start) / (end - start);
  const part = progress * progress * (3 - 2 * progress);
  const half = basisOf(from).inverse().multiply(basisOf(middle));
  const [x, y, z] = [half.m23 - half.m32, half.m31 - half.m13, half.m12 - half.m21];
  const halfAngle = Math.atan2(Math.hypot(x, y, z), half.m11 + half.m22 + half.m33 - 1) / RADIANS;
  return {
    ...to,
    ...anglesOf(basisOf(from).rotateAxisAngle(x, y, z, 2 * halfAngle * part)),
    target: from.target.map((value, axis) => mix(value, to.target[axis], part)),
    distance: mix(from.distance, to.distance, part),
  };
}

export class Camera {
  /** @param {CameraSetting} start */
  constructor(start) {
    this.now = structuredClone(start);
  }

  get isAnimated() {
    return this.now.path.length > 0 || this.now.turntable !== 0;
  }

  /** @param {number} time */
  #unturnedView(time) {
    const { path, view } = this.now;
    const segment = path.find(({ end }) => time < end) ?? path.at(-1);
    return segment ? viewInSegment(segment, time) : view;
  }

  /** @param {number} time */
  viewAt(time) {
    const view = this.#unturnedView(time);
    return { ...view, yaw: view.yaw + this.now.turntable * time };
  }

  /**
   * Stops any path where it is, and returns the view for the user's input to change.
   * @param {number} time
   */
  #takeOver(time) {
    this.now.view = this.#unturnedView(time);
    this.now.path = [];
    return this.now.view;
  }

  /**
   * Moves the eye and the target along the camera's own axes.
   * @param {number} time
   * @param {number[]} offset
   */
  #move(time, [x, y, z]) {
    const view = this.#takeOver(time);
    const pose = worldFromCamera(this.viewAt(time));
    view.target = originOf(pose.translate(x, y, z - view.distance));
  }

  /**
   * The distances are in frame heights, upward positive.
   * @type {(time: number, dx: number, dy: number) => void}
   */
  turn(time, dx, dy) {
    const view = this.#takeOver(time);
    const before = originOf(worldFromCamera(view));
    view.yaw -= dx * DEGREES_PER_HEIGHT;
    view.elevation = clamp(view.elevation - dy * DEGREES_PER_HEIGHT, -90, 90);
    if (!this.now.flies) return;
    const after = originOf(worldFromCamera(view));
    view.target = view.target.map((value, axis) => value + before[axis] - after[axis]);
  }

  /** @type {(time: number, dx: number, dy: number) => void} */
  pan(time, dx, dy) {
    const height = 2 * halfHeightOf(this.#takeOver(time));
    this.#move(time, [-dx * height, -dy * height, 0]);
  }

  /** @type {(time: number, factor: number) => void} */
  zoom(time, factor) {
    const view = this.#takeOver(time);
    const distance = Math.max(view.distance, MIN_DISTANCE) * factor;
    view.distance = clamp(distance, MIN_DISTANCE, MAX_DISTANCE);
  }

  /** @type {(time: number, direction: number[], seconds: number) => void} */
  fly(time, direction, seconds) {
    const reach = (seconds * this.#takeOver(time).distance) / 2;
    const offset = direction.map((value) => value * reach);
    this.#move(time, offset);
  }
}
