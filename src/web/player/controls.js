// The bar and its panels.
/** @import { Parameter } from "./page.js" */
/** @import { Player } from "./player.js" */
import { clamp } from "./camera.js";

// Of one array or matrix.
const MAX_ROWS = 16;
const IDLE_MILLISECONDS = 4000;
// In a window lower than this, the bar would hide much of the picture.
const MIN_HEIGHT_FOR_BAR = 270;

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {HTMLElement} parent
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 */
function add(parent, tag, properties) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  parent.append(element);
  return element;
}

/**
 * A vector or a matrix's column, whose values it changes in place.
 * @typedef {object} Row
 * @property {Parameter} parameter
 * @property {string} label
 * @property {number[]} values of the whole parameter
 * @property {number} first
 * @property {HTMLElement} element
 */

/** @type {(row: Row, at: number, ariaLabel: string) => void} */
function addTickBox({ element, values }, at, ariaLabel) {
  const box = add(element, "input", { type: "checkbox", checked: values[at] !== 0, ariaLabel });
  box.oninput = () => (values[at] = Number(box.checked));
}

/** @type {(row: Row, at: number, ariaLabel: string, range: { min: number, max: number }) => void} */
function addNumber({ element, values, parameter }, at, ariaLabel, { min, max }) {
  const isFloat = parameter.scalar === "float";
  const step = String(isFloat ? parameter.step || "any" : Math.max(parameter.step, 1));
  const hasRange = min < max;
  const limits = hasRange ? { min: String(min), max: String(max), step } : { step };
  const line = hasRange ? add(element, "div", { className: "slider" }) : element;
  const slider = hasRange ? add(line, "input", { type: "range", ...limits, ariaLabel }) : undefined;
  const field = add(line, "input", { type: "number", ...limits, ariaLabel });
  /** @param {HTMLInputElement} [source] */
  const show = (source) => {
    if (slider && source !== slider) slider.valueAsNumber = values[at] || 0;
    if (source !== field) field.value = String(isFloat ? +values[at].toPrecision(4) : values[at]);
  };
  /** @param {HTMLInputElement} source */
  const take = (source) => {
    if (Number.isNaN(source.valueAsNumber)) return;
    values[at] = isFloat ? source.valueAsNumber : Math.round(source.valueAsNumber);
    show(source);
  };
  if (slider) slider.oninput = () => take(slider);
  field.oninput = () => take(field);
  show();
}

/** @param {Row} row */
function addColor(row) {
  const { element, values, first, label } = row;
  const levels = values.slice(first, first + 3).map((each) => Math.round(255 * clamp(each, 0, 1)));
  const value = "#" + levels.map((level) => level.toString(16).padStart(2, "0")).join("");
  const picker = add(element, "input", { type: "color", value, ariaLabel: label });
  picker.oninput = () => {
    for (let i = 0; i < 3; i++)
      values[first + i] = parseInt(picker.value.slice(1 + 2 * i, 3 + 2 * i), 16) / 255;
  };
  if (row.parameter.rows > 3) addNumber(row, first + 3, `${label} alpha`, { min: 0, max: 1 });
}

/** @param {Row} row */
function fillRow(row) {
  const { parameter, first, label } = row;
  if (parameter.isColor && parameter.rows >= 3) return addColor(row);
  for (let i = 0; i < parameter.rows; i++) {
    const ariaLabel = parameter.rows > 1 ? `${label}.${"xyzw"[i]}` : label;
    if (parameter.scalar === "bool") addTickBox(row, first + i, ariaLabel);
    else addNumber(row, first + i, ariaLabel, parameter);
  }
}

/**
 * Also puts the parameters back to how the page starts.
 * @param {Player} player
 */
function listParameters(player) {
  const list = byId("parameters");
  list.replaceChildren();
  player.playback.parameters.clear();
  for (const parameter of player.scene.page.parameters) {
    const values = parameter.values.map(Number);
    const rows = values.length / parameter.rows;
    for (let row = 0; row < Math.min(rows, MAX_ROWS); row++) {
      const label = rows > 1 ? `${parameter.name}[${row}]` : parameter.name;
      add(list, "span", { textContent: label, title: label });
      const element = add(list, "div", { className: "row" });
      element.oninput = () => player.playback.parameters.set(parameter.name, values);
      fillRow({ parameter, label, values, first: row * parameter.rows, element });
    }
  }
}

/** Each button opens its panel in place of the other, or closes it. */
function connectPanels() {
  const names = ["controls", "about"];
  for (const name of names)
    byId(`open-${name}`).onclick = () => {
      const opens = byId(name).hidden;
      for (const each of names) {
        byId(each).hidden = !(opens && each === name);
        byId(`open-${each}`).ariaExpanded = String(!byId(each).hidden);
      }
    };
}

/** The bar fades until the pointer does something. */
function fadeWhenIdle() {
  const { classList } = document.body;
  let timer = 0;
  const wake = () => {
    classList.remove("idle");
    clearTimeout(timer);
    timer = setTimeout(() => classList.add("idle"), IDLE_MILLISECONDS);
  };
  addEventListener("pointerdown", wake);
  addEventListener("pointermove", wake);
  if (innerHeight < MIN_HEIGHT_FOR_BAR) classList.add("idle");
  else wake();
}

/** @param {Player} player */
export function connectControls(player) {
  const { parameters, readsCamera, magnifies, start } = player.scene.page;
  listParameters(player);
  connectPanels();
  fadeWhenIdle();
  byId("parameters").oninput = () => player.redraw();
  byId("reset").hidden = !parameters.length;
  byId("reset").onclick = () => {
    listParameters(player);
    player.redraw();
  };
  const scale = /** @type {HTMLSelectElement} */ (byId("scale"));
  scale.disabled = Boolean(player.fixedSize);
  scale.onchange = () => (player.scale = Number(scale.value));
  byId("pause").onclick = () => (player.isPaused = !player.isPaused);
  byId("rewind").onclick = () => player.rewind();
  byId("home").hidden = !readsCamera && !magnifies;
  byId("home").onclick = () => {
    player.playback.goHome();
    player.redraw();
  };
  byId("camera-help").hidden = !readsCamera;
  byId("magnifying-help").hidden = !magnifies;
  byId("flight-help").hidden = !(readsCamera && start.camera.flies);
  byId("full-screen").hidden = !document.fullscreenEnabled;
  byId("full-screen").onclick = () =>
    document.fullscreenElement ? document.exitFullscreen() : document.body.requestFullscreen();
  // After a click on a button, the keys go on reaching the shader.
  for (const button of document.querySelectorAll("button"))
    button.onmousedown = (event) => event.preventDefault();
  byId("bar").hidden = false;
}

/** @param {Player} player */
export function updateControls({ playback, isPaused }) {
  byId("pause").ariaPressed = String(isPaused);
  byId("time").textContent = `${playback.time.toFixed(1)} s`;
  document.body.dataset.frame = String(playback.frame);
}
