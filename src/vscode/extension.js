// Starts `gimbal lsp` and `gimbal dap`, and adds the commands for the preview and for tests.
"use strict";

const { spawn } = require("node:child_process");
const { once } = require("node:events");
const os = require("node:os");
const vscode = require("vscode");
const { ExecuteCommandRequest, LanguageClient } = require("vscode-languageclient/node");

const LANGUAGE = "glsl";
// The same language with our grammar. It has its own id, so that it displaces no other grammar.
const FALLBACK_LANGUAGE = "gimbal-glsl";
const LANGUAGES = [LANGUAGE, FALLBACK_LANGUAGE];

/** @type {LanguageClient | undefined} */
let client;

/**
 * How to run one of gimbal's commands. Windows looks for a program in the working folder first, so
 * that is never the folder of an untrusted workspace.
 * @param {string[]} words
 * @returns {{command: string, args: string[], options: {cwd: string}}}
 */
function gimbal(...words) {
  const settings = vscode.workspace.getConfiguration("gimbal");
  const folder = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0] : undefined;
  return {
    command: settings.get("path", "") || "gimbal",
    args: [...words, ...settings.get("options", /** @type {string[]} */ ([]))],
    options: { cwd: folder?.uri.fsPath ?? os.homedir() },
  };
}

/** @returns {Promise<void>} */
async function stopServer() {
  const stopping = client;
  client = undefined;
  if (stopping?.isRunning()) await stopping.stop();
}

/**
 * @param {vscode.LogOutputChannel} log
 * @returns {Promise<void>}
 */
async function restartServer(log) {
  await stopServer();
  const server = gimbal("lsp");
  const documentSelector = LANGUAGES.flatMap((language) => [
    { language, scheme: "file" },
    { language, scheme: "untitled" },
  ]);
  client = new LanguageClient("gimbal", server, { documentSelector, outputChannel: log });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(
      `Cannot start "${server.command} lsp". Install gimbal, or give its path in gimbal.path.`,
    );
  }
}

/**
 * @param {vscode.TextEditor} editor
 * @returns {Promise<void>}
 */
async function openPreview(editor) {
  if (!client?.isRunning()) throw new Error("gimbal's language server is not running");
  await client.sendRequest(ExecuteCommandRequest.type, {
    command: "gimbal.preview",
    arguments: [client.code2ProtocolConverter.asUri(editor.document.uri)],
  });
}

/**
 * Has the preview show the selection, or else what is at the cursor.
 * @param {vscode.TextEditor} editor
 * @returns {Promise<void>}
 */
async function showExpression(editor) {
  if (!client?.isRunning()) throw new Error("gimbal's language server is not running");
  const converter = client.code2ProtocolConverter;
  await client.sendRequest(ExecuteCommandRequest.type, {
    command: "gimbal.show",
    arguments: [converter.asUri(editor.document.uri), converter.asRange(editor.selection)],
  });
}

/**
 * A plain name would also choose the longer names that hold it, but a pattern must match whole.
 * @param {string | undefined} name
 * @returns {string[]}
 */
function filterFor(name) {
  return name ? ["--filter", "?" + name.slice(1)] : [];
}

/**
 * @param {vscode.TextEditor} editor
 * @returns {Promise<string | undefined>}
 */
async function testAtCursor(editor) {
  /** @type {vscode.DocumentSymbol[] | undefined} */
  const symbols = await vscode.commands.executeCommand(
    "vscode.executeDocumentSymbolProvider",
    editor.document.uri,
  );
  const line = editor.selection.active.line;
  const test = symbols?.find(
    ({ name, range }) =>
      name.startsWith("test_") && range.start.line <= line && line <= range.end.line,
  );
  return test?.name;
}

/**
 * Resolves to the exit status, which is null if the run was cancelled.
 * @param {string[]} words
 * @param {vscode.OutputChannel} output
 * @param {vscode.CancellationToken} cancellation
 * @returns {Promise<number | null>}
 */
async function run(words, output, cancellation) {
  const { command, args, options } = gimbal(...words);
  const child = spawn(command, args, { ...options, windowsHide: true });
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text) => output.append(text));
  }
  cancellation.onCancellationRequested(() => child.kill());
  const [status] = await once(child, "close");
  return cancellation.isCancellationRequested ? null : status;
}

/**
 * Outside any test, this runs all of the file's.
 * @param {vscode.TextEditor} editor
 * @param {vscode.OutputChannel} output
 * @returns {Promise<void>}
 */
async function runTest(editor, output) {
  if (editor.document.isUntitled) throw new Error("Save the file as NAME.test.glsl first");
  for (const document of vscode.workspace.textDocuments) {
    const isShaderFile = LANGUAGES.includes(document.languageId) && !document.isUntitled;
    if (isShaderFile && document.isDirty && !(await document.save())) {
      throw new Error(`Cannot save ${document.fileName}`);
    }
  }

  const name = await testAtCursor(editor);
  const words = ["test", editor.document.fileName, ...filterFor(name)];
  const title = name ?? vscode.workspace.asRelativePath(editor.document.uri);
  output.clear();
  output.show(true);
  const status = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    (_progress, cancellation) => run(words, output, cancellation),
  );
  if (status === 0) vscode.window.showInformationMessage(`${title} passed`);
  else if (status !== null) vscode.window.showErrorMessage(`${title} failed`);
}

/**
 * @param {vscode.TextDocument | undefined} document
 * @returns {vscode.DebugConfiguration}
 */
function launchOf(document) {
  if (!document || document.isUntitled) throw new Error("Open a saved GLSL file first");
  const hasBreakpoint = vscode.debug.breakpoints.some(
    (each) =>
      each.enabled &&
      each instanceof vscode.SourceBreakpoint &&
      each.location.uri.fsPath === document.fileName,
  );
  // A test stops by itself where it fails.
  const stopOnEntry = !hasBreakpoint && !document.fileName.endsWith(".test.glsl");
  const program = document.fileName;
  return { type: "gimbal", request: "launch", name: "gimbal", program, stopOnEntry };
}

/**
 * @param {vscode.TextEditor} editor
 * @returns {Promise<void>}
 */
async function debugTest(editor) {
  const launch = { ...launchOf(editor.document), args: filterFor(await testAtCursor(editor)) };
  await vscode.debug.startDebugging(undefined, launch);
}

/** @returns {vscode.Disposable[]} */
function registerDebugger() {
  return [
    vscode.debug.registerDebugConfigurationProvider("gimbal", {
      resolveDebugConfiguration(_folder, given) {
        // With no launch.json, the configuration is empty.
        const launch = given.request
          ? given
          : { ...launchOf(vscode.window.activeTextEditor?.document), ...given };
        return { ...launch, args: [...gimbal().args, ...(launch.args ?? [])] };
      },
    }),
    vscode.debug.registerDebugAdapterDescriptorFactory("gimbal", {
      createDebugAdapterDescriptor() {
        const { command, options } = gimbal();
        return new vscode.DebugAdapterExecutable(command, ["dap"], options);
      },
    }),
  ];
}

/**
 * Gives a GLSL document our grammar if no other extension has one.
 * @param {vscode.TextDocument} document
 * @returns {Promise<void>}
 */
async function ensureGrammar(document) {
  if (document.languageId !== LANGUAGE) return;
  /** @type {{language?: string}[]} */
  const grammars = vscode.extensions.all.flatMap(
    (extension) => extension.packageJSON.contributes?.grammars ?? [],
  );
  if (grammars.some(({ language }) => language === LANGUAGE)) return;
  await vscode.languages.setTextDocumentLanguage(document, FALLBACK_LANGUAGE);
}

/**
 * @param {string} id
 * @param {(editor: vscode.TextEditor) => Promise<void>} command
 * @returns {vscode.Disposable}
 */
function registerCommand(id, command) {
  return vscode.commands.registerCommand(id, () => {
    const editor = vscode.window.activeTextEditor;
    if (!editor) throw new Error("Open a GLSL file first");
    return command(editor);
  });
}

/**
 * @param {vscode.ExtensionContext} context
 * @returns {Promise<void>}
 */
async function activate(context) {
  const log = vscode.window.createOutputChannel("gimbal", { log: true });
  const testOutput = vscode.window.createOutputChannel("gimbal test");
  // Restarts take turns, so that two quick changes of a setting leave one server.
  let started = Promise.all(vscode.workspace.textDocuments.map(ensureGrammar)).then(() => {});
  const restart = () => {
    const next = () => restartServer(log);
    started = started.then(next, next);
  };
  restart();
  context.subscriptions.push(
    log,
    testOutput,
    registerCommand("gimbal.openPreview", (editor) => started.then(() => openPreview(editor))),
    registerCommand("gimbal.showExpression", (editor) =>
      started.then(() => showExpression(editor)),
    ),
    registerCommand("gimbal.runTest", (editor) => started.then(() => runTest(editor, testOutput))),
    registerCommand("gimbal.debugTest", (editor) => started.then(() => debugTest(editor))),
    ...registerDebugger(),
    vscode.workspace.onDidOpenTextDocument(ensureGrammar),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("gimbal")) restart();
    }),
  );
  await started;
}

module.exports = { activate, deactivate: stopServer };
