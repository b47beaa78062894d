// Starts `puzzle lsp` for the puzzles that are open, and again when the setting that names it changes.

import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  context.subscriptions.push(
    commands.registerCommand("puzzle.restartServer", restart),
    workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("puzzle.path")) await restart();
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  const last = client;
  client = undefined;
  if (last?.isRunning()) await last.dispose();
}

async function restart(): Promise<void> {
  await deactivate();
  const command = workspace.getConfiguration("puzzle").get("path", "puzzle");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "puzzle" }));
  client = new LanguageClient("puzzle", "Puzzle", { command, args: ["lsp"] }, { documentSelector });
  try {
    await client.start();
  } catch {
    void offerSetting(command);
  }
}

async function offerSetting(command: string): Promise<void> {
  const message = `"${command} lsp" could not be started. Install puzzle, or give its path in the settings.`;
  if (await window.showErrorMessage(message, "Open Settings")) {
    await commands.executeCommand("workbench.action.openSettings", "puzzle.path");
  }
}
