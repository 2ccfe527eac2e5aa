// The commands of the palette.

import * as vscode from "vscode";

import { openReport } from "./report";
import type { Server } from "./server";
import { listAllFindings, listOpenFindings, toggleHints } from "./settings";

export function registerCommands(server: Server, log: vscode.LogOutputChannel): vscode.Disposable[] {
  const commands: Record<string, () => unknown> = {
    goToTargets: () =>
      withEditor(({ document, selection }) =>
        server.showRelated(document.uri.toString(), selection.active, "implementations"),
      ),
    fixAll: () => withEditor(({ document }) => fixAll(server, document)),
    toggleHints,
    listAllFindings,
    listOpenFindings,
    openReport: () => openReport(server),
    showLog: () => log.show(),
    restart: () => server.restart(),
  };
  return Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`devirt.${name}`, run));
}

async function withEditor(run: (editor: vscode.TextEditor) => Promise<void>): Promise<void> {
  if (vscode.window.activeTextEditor) {
    await run(vscode.window.activeTextEditor);
  }
}

async function fixAll(server: Server, document: vscode.TextDocument): Promise<void> {
  if (!(await server.execute<boolean>("devirt.applySafeFixes", document.uri.toString()))) {
    void vscode.window.showInformationMessage("devirt has no safe fix for this file.");
  }
}
