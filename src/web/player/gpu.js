// WebGL's objects, made from a page's data.
/** @import { Input, Mesh, Packed, Page, Texture } from "./page.js" */

/**
 * @typedef {object} GpuTexture
 * @property {WebGLTexture} id
 * @property {number} kind
 * @property {number} format
 * @property {number[]} size its width, height and depth
 */

/** @param {Packed} packed */
async function unpack({ stride, data }) {
  const text = atob(data);
  const deflated = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) deflated[i] = text.charCodeAt(i);
  const stream = new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  for (let i = stride; i < bytes.length; i++) bytes[i] += bytes[i - stride];
  return bytes;
}

export class Gpu {
  /** @type {(canvas: HTMLCanvasElement, warn: (message: string) => void) => Gpu} */
  static open(canvas, warn) {
    // The picture is kept, so that it can be saved or copied.
    /** @type {WebGLContextAttributes} */
    const options = { alpha: false, antialias: false, depth: false, preserveDrawingBuffer: true };
    const gl = canvas.getContext("webgl2", options);
    if (!gl)
      throw new Error("This page needs WebGL 2, which this browser lacks or has turned off.");
    return new Gpu(gl, warn);
  }

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {(message: string) => void} warn
   */
  constructor(gl, warn) {
    this.gl = gl;
    this.warn = warn;
    this.drawsFloats = Boolean(gl.getExtension("EXT_color_buffer_float"));
    this.filtersFloats = Boolean(gl.getExtension("OES_texture_float_linear"));
    this.framebuffer = gl.createFramebuffer();
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    gl.disable(gl.DITHER);
  }

  /** @param {string} what */
  check(what) {
    const error = this.gl.getError();
    if (error) throw new Error(`This device could not ${what} (WebGL error ${error}).`);
  }

  /** @param {{ name: string, vertex: string, fragment: string }} pass */
  link({ name, vertex, fragment }) {
    const { gl } = this;
    const program = gl.createProgram();
    const shaders = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((stage) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(stage));
      gl.shaderSource(shader, stage === gl.VERTEX_SHADER ? vertex : fragment);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      return shader;
    });
    gl.linkProgram(program);
    if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
    const log = shaders.map((shader) => gl.getShaderInfoLog(shader)).join("");
    throw new Error(`This device refused ${name}:\n${log || gl.getProgramInfoLog(program)}`);
  }

  /** @type {(kind: number, format: number, size: number[]) => GpuTexture} */
  #newTexture(kind, format, size) {
    const { gl } = this;
    const maxSide = gl.getParameter(gl.MAX_TEXTURE_SIZE);
    if (Math.max(...size) > maxSide)
      throw new Error(`${size[0]}x${size[1]} is over this device's limit of ${maxSide} a side.`);
    const id = gl.createTexture();
    gl.bindTexture(kind, id);
    return { id, kind, format, size };
  }

  /** @param {{ kind: number }} texture */
  facesOf({ kind }) {
    if (kind !== this.gl.TEXTURE_CUBE_MAP) return [kind];
    return Array.from({ length: 6 }, (_, face) => this.gl.TEXTURE_CUBE_MAP_POSITIVE_X + face);
  }

  /**
   * Its texels start as zero.
   * @type {(kind: number, format: number, size: number[], hasMipmaps?: boolean) => GpuTexture}
   */
  newBlank(kind, format, [width, height], hasMipmaps) {
    const texture = this.#newTexture(kind, format, [width, height, 1]);
    const levels = hasMipmaps ? 32 - Math.clz32(Math.max(width, height)) : 1;
    this.gl.texStorage2D(kind, levels, format, width, height);
    return texture;
  }

  /** @param {Texture} stored */
  async loadTexture(stored) {
    const { gl } = this;
    const { kind, format, layout, type, width, height, depth } = stored;
    const faces = await Promise.all(stored.faces.map(unpack));
    const texture = this.#newTexture(kind, format, [width, height, depth]);
    this.facesOf(texture).forEach((face, index) => {
      const texels = type === gl.FLOAT ? new Float32Array(faces[index].buffer) : faces[index];
      if (kind === gl.TEXTURE_3D)
        gl.texImage3D(face, 0, format, width, height, depth, 0, layout, type, texels);
      else gl.texImage2D(face, 0, format, width, height, 0, layout, type, texels);
    });
    return texture;
  }

  /** @param {number} format */
  #canFilter(format) {
    const { R32F, RG32F, RGB32F, RGBA32F } = this.gl;
    return this.filtersFloats || ![R32F, RG32F, RGB32F, RGBA32F].some((each) => each === format);
  }

  /** @param {GpuTexture} texture */
  makeMipmaps({ id, kind, format }) {
    if (!this.#canFilter(format)) return;
    this.gl.bindTexture(kind, id);
    this.gl.generateMipmap(kind);
  }

  /** @type {(input: Input, format: number) => WebGLSampler} */
  newSampler({ minFilter, magFilter, wraps }, format) {
    const { gl } = this;
    const sampler = gl.createSampler();
    const canFilter = this.#canFilter(format);
    if (!canFilter && (minFilter !== gl.NEAREST || magFilter !== gl.NEAREST))
      this.warn("This device cannot smooth float textures, so the picture may look blocky.");
    gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, canFilter ? minFilter : gl.NEAREST);
    gl.samplerParameteri(sampler, gl.TEXTURE_MAG_FILTER, canFilter ? magFilter : gl.NEAREST);
    gl.samplerParameteri(sampler, gl.TEXTURE_WRAP_S, wraps[0]);
    gl.samplerParameteri(sampler, gl.TEXTURE_WRAP_T, wraps[1]);
    gl.samplerParameteri(sampler, gl.TEXTURE_WRAP_R, wraps[0]);
    return sampler;
  }

  /** @type {(mesh: Mesh, attributes: Page["attributes"]) => Promise<WebGLVertexArrayObject>} */
  async loadMesh(mesh, attributes) {
    const { gl } = this;
    const [vertices, indices] = await Promise.all([mesh.vertices, mesh.indices].map(unpack));
    const array = gl.createVertexArray();
    gl.bindVertexArray(array);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    for (const { location, size, type, offset } of attributes) {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, size, type, type !== gl.FLOAT, mesh.vertices.stride, offset);
    }
    gl.bindVertexArray(null);
    return array;
  }

  /**
   * Makes one face the target for drawing, and the source for reading.
   * @type {(texture: GpuTexture, face: number) => void}
   */
  attach({ id }, face) {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, face, id, 0);
  }

  /**
   * Copies the overlap of two 2D textures, unscaled.
   * @type {(from: GpuTexture, to: GpuTexture) => void}
   */
  copy(from, to) {
    const [width, height] = from.size.map((side, axis) => Math.min(side, to.size[axis]));
    this.attach(from, from.kind);
    this.gl.bindTexture(to.kind, to.id);
    this.gl.copyTexSubImage2D(to.kind, 0, 0, 0, 0, 0, width, height);
  }

  /**
   * A framebuffer with depth, for meshes to be drawn in.
   * @type {(format: number, size: number[], isAntialiased: boolean) =>
   *   { framebuffer: WebGLFramebuffer, free: () => void }}
   */
  newMeshTarget(format, [width, height], isAntialiased) {
    const { gl } = this;
    const maxSamples = gl.getInternalformatParameter(gl.RENDERBUFFER, format, gl.SAMPLES)?.[0] ?? 0;
    const samples = isAntialiased ? Math.min(4, maxSamples) : 0;
    const framebuffer = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    const buffers = [
      [gl.COLOR_ATTACHMENT0, format],
      [gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT24],
    ].map(([attachment, storage]) => {
      const buffer = gl.createRenderbuffer();
      gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
      gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples, storage, width, height);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, buffer);
      return buffer;
    });
    const free = () => {
      gl.deleteFramebuffer(framebuffer);
      for (const buffer of buffers) gl.deleteRenderbuffer(buffer);
    };
    return { framebuffer, free };
  }
}
