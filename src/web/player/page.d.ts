// The data of a page, as src/web/*.c writes it. Formats, filters and modes are GL's own numbers.

/** JSON has no infinity or NaN, so those are text. */
export type Real = number | string;

/** Deflated, in base64. Before that, each byte had the one `stride` bytes earlier subtracted. */
export interface Packed {
  stride: number;
  data: string;
}

export interface Texture {
  kind: number;
  format: number;
  layout: number;
  type: number;
  width: number;
  height: number;
  depth: number;
  faces: Packed[];
}

export interface Mesh {
  /** Its stride is the size of a vertex. */
  vertices: Packed;
  indices: Packed;
  parts: { mode: number; first: number; count: number; baseColor?: Input }[];
}

/** It has one of `pass`, `texture` and `keyboardRows`. */
export interface Input {
  pass?: number;
  texture?: number;
  keyboardRows?: number;
  /** Its place in iChannelResolution, if it has one. */
  channel?: number;
  minFilter: number;
  magFilter: number;
  wraps: number[];
}

/** Its value is from `host`, or else `values` until the controls change its `parameter`. */
export interface Uniform {
  symbol: string;
  /** The name of a WebGL function, such as "uniform3fv". */
  setter: string;
  count: number;
  /** A function in uniforms.js, which may describe one of the pass's inputs. */
  host?: string;
  input?: number;
  parameter?: string;
  values?: Real[];
}

export interface Sampler {
  symbol: string;
  input?: number;
  isBaseColor: boolean;
}

/** A number, a parameter's name, or an operator and its operands. */
export type Formula = number | string | [string, ...Formula[]];

export interface Pass {
  name: string;
  vertex: string;
  fragment: string;
  size: Formula[];
  kind: number;
  format: number;
  isRead: boolean;
  hasMipmaps: boolean;
  /** The pixels that it discards show the frame before. */
  keepsPicture: boolean;
  isAntialiased: boolean;
  inputs: Input[];
  samplers: Sampler[];
  uniforms: Uniform[];
  /** Empty for a full-screen pass. */
  meshes: { mesh: number; instances: number }[];
}

export interface Parameter {
  name: string;
  scalar: "float" | "int" | "uint" | "bool";
  rows: number;
  values: Real[];
  min: number;
  max: number;
  step: number;
  isColor: boolean;
}

/** Angles are in degrees. */
export interface View {
  yaw: number;
  elevation: number;
  roll: number;
  distance: number;
  target: number[];
  fov: number;
  nearPlane: number;
  farPlane: number;
  isOrthographic: boolean;
}

/** The part of a path between two keyframes. `middle` says which way the camera turns. */
export interface Segment {
  start: number;
  end: number;
  from: View;
  middle: View;
  to: View;
}

export interface CameraSetting {
  view: View;
  path: Segment[];
  turntable: number;
  flies: boolean;
}

export interface Start {
  /** Only if the frame does not follow the window. */
  size?: number[];
  fps: number;
  /** Frames to a second of the shader's time, at the fixed step. */
  rate: number;
  /** The seconds after which time wraps, or 0. */
  loop: number;
  frame: number;
  time: number;
  mouse: number[];
  pointer: number[];
  date: number[];
  dateIsFixed: boolean;
  model: Real[];
  camera: CameraSetting;
  magnification: { factor: number; center: number[]; minFactor: number; maxFactor: number };
}

export interface Page {
  /** In drawing order, so the Image pass is the last. */
  passes: Pass[];
  textures: Texture[];
  meshes: Mesh[];
  parameters: Parameter[];
  start: Start;
  attributes: { location: number; size: number; type: number; offset: number }[];
  faceMatrices: number[][];
  /** The stages that copy the Image pass to the canvas. */
  show: { vertex: string; fragment: string };
  hasState: boolean;
  isAnimated: boolean;
  readsCamera: boolean;
  /** The pointer magnifies the picture, since it has no camera to move. */
  magnifies: boolean;
  readsHover: boolean;
  readsKeys: boolean;
}
