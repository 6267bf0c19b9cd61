// Draws the pass graph, as render/frame.c does.
/** @import { Formula, Input, Page, Pass, Uniform } from "./page.js" */
/** @import { Gpu, GpuTexture } from "./gpu.js" */
/** @import { Playback } from "./playback.js" */
/** @import { Draw } from "./uniforms.js" */
import { KEY_COUNT } from "./playback.js";
import { HOST_VALUES } from "./uniforms.js";

/** @type {Record<string, (...operands: number[]) => number>} */
const OPERATORS = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
  floor: Math.floor,
  ceil: Math.ceil,
  round: (value) => Math.sign(value) * Math.round(Math.abs(value)),
  abs: Math.abs,
  sqrt: Math.sqrt,
  min: Math.min,
  max: Math.max,
  pow: Math.pow,
};

/** @type {(formula: Formula, playback: Playback) => number} */
function evaluate(formula, playback) {
  if (typeof formula === "number") return formula;
  if (typeof formula === "string")
    return (playback.parameters.get(formula) ?? playback.startParameters.get(formula))?.[0] ?? 0;
  const [name, ...operands] = formula;
  if (name === "width" || name === "height") return playback[name];
  return OPERATORS[name](...operands.map((operand) => evaluate(operand, playback)));
}

/** @type {(uniform: Uniform, draw: Draw) => number[]} */
function valuesOf({ host, input, parameter, values }, draw) {
  if (host) return HOST_VALUES[host](draw, input);
  return draw.playback.parameters.get(parameter ?? "") ?? values?.map(Number) ?? [];
}

/** One pass: its program, and the textures that it draws into. */
class GpuPass {
  /**
   * The latest is first. A pass that is read has two, and draws into each by turns.
   * @type {GpuTexture[]}
   */
  targets = [];
  /** @type {ReturnType<Gpu["newMeshTarget"]> | undefined} */
  meshTarget;

  /**
   * @param {Gpu} gpu
   * @param {Pass} pass
   */
  constructor(gpu, pass) {
    const { gl } = gpu;
    if (pass.format !== gl.RGBA8 && !gpu.drawsFloats)
      throw new Error(`${pass.name} needs float buffers, which this browser or device lacks.`);
    this.gpu = gpu;
    this.pass = pass;
    this.hasHistory = pass.isRead || pass.keepsPicture;
    this.program = gpu.link(pass);
    /** @param {{ symbol: string }} uniform */
    const locate = ({ symbol }) => gl.getUniformLocation(this.program, symbol);
    this.locations = pass.uniforms.map(locate);
    gl.useProgram(this.program);
    pass.samplers.forEach((sampler, unit) => gl.uniform1i(locate(sampler), unit));
  }

  rewind() {
    for (const { id } of this.targets) this.gpu.gl.deleteTexture(id);
    this.targets = [];
  }

  /**
   * A resize keeps the bottom left corner.
   * @param {Playback} playback
   */
  shape(playback) {
    const { gpu, pass, targets } = this;
    const size = pass.size.map((side) => Math.max(Math.floor(evaluate(side, playback)) || 1, 1));
    if (size.every((side, axis) => side === targets[0]?.size[axis])) return;
    const shaped = Array.from({ length: pass.isRead ? 2 : 1 }, (_, index) => {
      const target = gpu.newBlank(pass.kind, pass.format, size, pass.hasMipmaps);
      if (this.hasHistory && targets[index]) gpu.copy(targets[index], target);
      if (pass.hasMipmaps) gpu.makeMipmaps(target);
      return target;
    });
    this.rewind();
    this.targets = shaped;
    this.meshTarget?.free();
    if (pass.meshes.length)
      this.meshTarget = gpu.newMeshTarget(pass.format, size, pass.isAntialiased);
    gpu.check(`hold ${pass.name} at ${size.join("x")}`);
  }

  /** @param {Draw} draw */
  feed(draw) {
    const { gl } = this.gpu;
    this.pass.uniforms.forEach((uniform, index) => {
      const found = valuesOf(uniform, draw);
      const values = Array.from({ length: uniform.count }, (_, at) => found[at] ?? 0);
      const setter = Reflect.get(gl, uniform.setter);
      if (uniform.setter.includes("Matrix")) setter.call(gl, this.locations[index], false, values);
      else setter.call(gl, this.locations[index], values);
    });
  }
}

export class Scene {
  /** @type {(gpu: Gpu, page: Page) => Promise<Scene>} */
  static async load(gpu, page) {
    const textures = await Promise.all(page.textures.map((texture) => gpu.loadTexture(texture)));
    const arrays = await Promise.all(
      page.meshes.map((mesh) => gpu.loadMesh(mesh, page.attributes)),
    );
    const scene = new Scene(gpu, page, textures, arrays);
    gpu.check("load the textures and models");
    return scene;
  }

  /** @type {Map<Input, WebGLSampler>} */
  #samplers = new Map();
  /**
   * By their number of rows.
   * @type {Map<number, GpuTexture>}
   */
  #keyboards = new Map();

  /**
   * @param {Gpu} gpu
   * @param {Page} page
   * @param {GpuTexture[]} textures
   * @param {WebGLVertexArrayObject[]} vertexArrays
   */
  constructor(gpu, page, textures, vertexArrays) {
    this.gpu = gpu;
    this.page = page;
    this.textures = textures;
    this.vertexArrays = vertexArrays;
    this.passes = page.passes.map((pass) => new GpuPass(gpu, pass));
    this.image = this.passes[this.passes.length - 1];
    this.showProgram = gpu.link({ name: "the player's own shader", ...page.show });
    this.showSampler = gpu.gl.createSampler();
    gpu.gl.samplerParameteri(this.showSampler, gpu.gl.TEXTURE_MIN_FILTER, gpu.gl.NEAREST);
    gpu.gl.samplerParameteri(this.showSampler, gpu.gl.TEXTURE_MAG_FILTER, gpu.gl.NEAREST);
    for (const pass of page.passes) for (const input of pass.inputs) this.#open(input);
    for (const mesh of page.meshes)
      for (const { baseColor } of mesh.parts) if (baseColor) this.#open(baseColor);
  }

  /** @param {Input} input */
  #open(input) {
    const { gpu } = this;
    const { gl } = gpu;
    const rows = input.keyboardRows;
    if (rows && !this.#keyboards.has(rows))
      this.#keyboards.set(rows, gpu.newBlank(gl.TEXTURE_2D, gl.R8, [KEY_COUNT, rows]));
    const needsMipmaps = input.minFilter !== gl.NEAREST && input.minFilter !== gl.LINEAR;
    if (input.texture !== undefined && needsMipmaps) gpu.makeMipmaps(this.#textureOf(input));
    const source = input.pass === undefined ? this.#textureOf(input) : this.page.passes[input.pass];
    this.#samplers.set(input, gpu.newSampler(input, source.format));
  }

  /** @type {(input: Input) => GpuTexture} */
  #textureOf({ pass, texture, keyboardRows }) {
    if (pass !== undefined) return this.passes[pass].targets[0];
    if (texture !== undefined) return this.textures[texture];
    return /** @type {GpuTexture} */ (this.#keyboards.get(keyboardRows ?? 0));
  }

  /**
   * A part of a model may have a base colour texture of its own.
   * @type {(pass: Pass, baseColor?: Input) => void}
   */
  #bindInputs(pass, baseColor) {
    const { gl } = this.gpu;
    pass.samplers.forEach((sampler, unit) => {
      const usual = sampler.input === undefined ? undefined : pass.inputs[sampler.input];
      const input = sampler.isBaseColor && baseColor ? baseColor : usual;
      gl.activeTexture(gl.TEXTURE0 + unit);
      if (input) {
        const { kind, id } = this.#textureOf(input);
        gl.bindTexture(kind, id);
        gl.bindSampler(unit, this.#samplers.get(input) ?? null);
      } else {
        for (const kind of [gl.TEXTURE_2D, gl.TEXTURE_3D, gl.TEXTURE_CUBE_MAP])
          gl.bindTexture(kind, null);
      }
    });
  }

  /**
   * Draws them aside, then copies them into what is attached.
   * @type {(gpuPass: GpuPass, draw: Draw, framebuffer: WebGLFramebuffer) => void}
   */
  #drawMeshes(gpuPass, draw, framebuffer) {
    const { gl } = this.gpu;
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gpuPass.pass.meshes.forEach(({ mesh, instances }, index) => {
      gpuPass.feed({ ...draw, mesh: index });
      gl.bindVertexArray(this.vertexArrays[mesh]);
      for (const { mode, first, count, baseColor } of this.page.meshes[mesh].parts) {
        this.#bindInputs(gpuPass.pass, baseColor);
        const offset = first * Uint32Array.BYTES_PER_ELEMENT;
        gl.drawElementsInstanced(mode, count, gl.UNSIGNED_INT, offset, instances);
      }
    });
    gl.bindVertexArray(null);
    gl.disable(gl.DEPTH_TEST);
    const [width, height] = draw.size;
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, this.gpu.framebuffer);
    gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, gl.COLOR_BUFFER_BIT, gl.NEAREST);
  }

  /** @type {(gpuPass: GpuPass, draw: Draw) => void} */
  #drawFullScreen(gpuPass, draw) {
    const { gl } = this.gpu;
    if (!gpuPass.hasHistory) gl.clear(gl.COLOR_BUFFER_BIT);
    gpuPass.feed(draw);
    this.#bindInputs(gpuPass.pass);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }

  /** @type {(gpuPass: GpuPass, playback: Playback) => void} */
  #drawPass(gpuPass, playback) {
    const { gpu } = this;
    const { pass, targets, meshTarget } = gpuPass;
    const target = targets[targets.length - 1];
    const size = target.size.slice(0, 2);
    const inputs = pass.inputs.map((input) => ({ ...input, size: this.#textureOf(input).size }));
    if (pass.keepsPicture && pass.isRead) gpu.copy(targets[0], target);
    gpu.gl.useProgram(gpuPass.program);
    gpu.gl.viewport(0, 0, size[0], size[1]);
    gpu.facesOf(target).forEach((face, index) => {
      const draw = { playback, size, inputs, faceMatrix: this.page.faceMatrices[index], mesh: 0 };
      gpu.attach(target, face);
      if (meshTarget) this.#drawMeshes(gpuPass, draw, meshTarget.framebuffer);
      else this.#drawFullScreen(gpuPass, draw);
    });
    targets.reverse();
    if (pass.hasMipmaps) gpu.makeMipmaps(target);
  }

  /**
   * `isWanted` chooses by whether what a pass draws matters in a later frame.
   * @type {(playback: Playback, isWanted?: (hasHistory: boolean) => boolean) => void}
   */
  draw(playback, isWanted = () => true) {
    const { gl } = this.gpu;
    for (const [rows, { id, kind }] of this.#keyboards) {
      gl.bindTexture(kind, id);
      gl.texSubImage2D(kind, 0, 0, 0, KEY_COUNT, rows, gl.RED, gl.UNSIGNED_BYTE, playback.keys);
    }
    // A pass may read a later one, so all have their textures before any is drawn.
    for (const gpuPass of this.passes) gpuPass.shape(playback);
    for (const gpuPass of this.passes)
      if (isWanted(gpuPass.hasHistory)) this.#drawPass(gpuPass, playback);
  }

  /** Copies the Image pass to the canvas. */
  show() {
    const { gl } = this.gpu;
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.useProgram(this.showProgram);
    gl.activeTexture(gl.TEXTURE0);
    gl.bindTexture(gl.TEXTURE_2D, this.image.targets[0].id);
    gl.bindSampler(0, this.showSampler);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }

  rewind() {
    for (const gpuPass of this.passes) gpuPass.rewind();
  }
}
