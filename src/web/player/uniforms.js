// The host's values that can change in a page. A row of gimbal's table of uniforms names one of
// these as its `in_page`. A uniform takes the first components, and zeros after the last.
/** @import { Playback } from "./playback.js" */
import { clipFromCamera, originOf, worldFromCamera } from "./camera.js";

/**
 * @typedef {object} Draw
 * @property {Playback} playback
 * @property {number[]} size of the pass
 * @property {{ channel?: number, size: number[] }[]} inputs
 * @property {number[]} faceMatrix
 * @property {number} mesh
 */

/** @param {DOMMatrix} matrix */
const elements = (matrix) => [...matrix.toFloat64Array()];
/** @param {Playback} playback */
const viewMatrix = (playback) => worldFromCamera(playback.view).inverse();
/** @param {Playback} playback */
const projection = (playback) => clipFromCamera(playback.view, playback.width / playback.height);
/** @param {Playback} playback */
const unitPointer = ({ pointer, width, height }) => [pointer[0] / width, pointer[1] / height];

/** @type {Record<string, (draw: Draw, input?: number) => number[]>} */
export const HOST_VALUES = {
  resolution: ({ size }) => [...size, 1],
  aspect: ({ playback }) => [playback.width / playback.height, 1],
  magnifiedPlacement({ playback, size }) {
    const { factor, corner } = playback.magnification;
    return [1 / factor, 1 / factor, corner[0] * size[0], corner[1] * size[1]];
  },
  magnifiedWindow({ playback }) {
    const { factor, corner } = playback.magnification;
    return [factor, factor, ...corner.map((value) => (1 - 2 * value) * factor - 1)];
  },
  faceMatrix: ({ faceMatrix }) => faceMatrix,
  mesh: ({ mesh }) => [mesh],
  inputSize: ({ inputs }, input) => (input === undefined ? [] : inputs[input].size),
  channelSizes({ inputs }) {
    /** @type {number[]} */
    const sizes = [];
    for (const { channel, size } of inputs)
      if (channel !== undefined) size.forEach((side, axis) => (sizes[3 * channel + axis] = side));
    return sizes;
  },

  time: ({ playback }) => [playback.time],
  timeDelta: ({ playback }) => [playback.timeDelta],
  timeDeltaFromZero: ({ playback }) => [playback.frame > 0 ? playback.timeDelta : 0],
  frame: ({ playback }) => [playback.frame],
  frameFromOne: ({ playback }) => [playback.frame + 1],
  frameRate: ({ playback }) => [playback.frameRate],
  progress: ({ playback }) => [1 - Math.abs((playback.time % 2) - 1)],
  date: ({ playback: { date, time } }) => [date[0], date[1], date[2], date[3] + time],
  dateFromOne: ({ playback: { date, time } }) => [date[0], date[1] + 1, date[2], date[3] + time],

  mouse: ({ playback }) => playback.mouse,
  pointer: ({ playback }) => playback.pointer,
  unitPointer: ({ playback }) => unitPointer(playback),
  centredPointer: ({ playback }) =>
    playback.pointer.some(Boolean) ? unitPointer(playback) : [0.5, 0.5],

  eye: ({ playback }) => originOf(worldFromCamera(playback.view)),
  target: ({ playback }) => playback.view.target,
  nearPlane: ({ playback }) => [playback.view.nearPlane],
  farPlane: ({ playback }) => [playback.view.farPlane],
  fieldOfView: ({ playback }) => [(playback.view.fov * Math.PI) / 180],
  worldFromCamera: ({ playback }) => elements(worldFromCamera(playback.view)),
  cameraFromWorld: ({ playback }) => elements(viewMatrix(playback)),
  clipFromCamera: ({ playback }) => elements(projection(playback)),
  cameraFromClip: ({ playback }) => elements(projection(playback).inverse()),
  normalMatrix: ({ playback }) => elements(viewMatrix(playback)).filter((_, at) => at % 4 < 3),
  clipFromModel({ playback }) {
    const model = new DOMMatrix(playback.start.model.map(Number));
    return elements(projection(playback).multiply(viewMatrix(playback)).multiply(model));
  },
  eyePlusTargetLength({ playback: { view } }) {
    const eye = originOf(worldFromCamera(view));
    return [Math.hypot(...eye.map((value, axis) => value + view.target[axis]))];
  },
};
