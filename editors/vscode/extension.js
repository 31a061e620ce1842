// Starts `ocsl lsp`. Colours, snippets and indentation need no code, so they work without it.

const { execFile } = require("node:child_process");
const os = require("node:os");
const path = require("node:path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const HOW_TO_INSTALL = "How to install";
const SET_THE_PATH = "Set the path";
// Windows looks for a program in the working folder first, and a folder of rules may be a stranger's.
const SAFE_FOLDER = { cwd: os.homedir() };

let client;
let turn = Promise.resolve();

function program() {
  const written = vscode.workspace.getConfiguration("ocsl").get("path").trim() || "ocsl";
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? os.homedir();
  if (/^~[\\/]/.test(written)) {
    return path.join(os.homedir(), written.slice(2));
  }
  return /[\\/]/.test(written) ? path.resolve(folder, written) : written;
}

function runs(command) {
  return new Promise((resolve) => {
    execFile(command, ["--version"], SAFE_FOLDER, (error, printed) => resolve(!error && printed.startsWith("ocsl ")));
  });
}

async function sayHowToInstall(context, command) {
  const choice = await vscode.window.showWarningMessage(
    `OCSL cannot run "${command}", so you have colours but no checking, odds or completion. ` +
      'To install it, run "pipx install ." in the folder that OCSL came in, then restart VS Code.',
    HOW_TO_INSTALL,
    SET_THE_PATH,
  );
  if (choice === HOW_TO_INSTALL) {
    await vscode.commands.executeCommand("markdown.showPreview", vscode.Uri.joinPath(context.extensionUri, "readme.md"));
  } else if (choice === SET_THE_PATH) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "ocsl.path");
  }
}

async function stop() {
  const running = client;
  client = undefined;
  // It rejects if the server has already gone.
  await running?.dispose().catch(() => {});
}

async function start(context) {
  await stop();
  const command = program();
  if (!(await runs(command))) {
    // Not awaited: the message stays until it is answered.
    sayHowToInstall(context, command);
    return;
  }
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "ocsl" }));
  client = new LanguageClient("ocsl", "OCSL", { command, args: ["lsp"], options: SAFE_FOLDER }, { documentSelector });
  await client.start();
}

function activate(context) {
  // One start at a time, or a quick change of settings would leave two servers running.
  const restart = () => (turn = turn.catch(() => {}).then(() => start(context)));
  context.subscriptions.push(
    vscode.commands.registerCommand("ocsl.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("ocsl.path") && restart()),
  );
  return restart();
}

module.exports = { activate, deactivate: stop };
