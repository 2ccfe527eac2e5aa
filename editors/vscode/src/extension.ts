// Starts the server, and keeps it in step with the settings.

import * as vscode from "vscode";

import { registerCommands } from "./commands";
import { Server } from "./server";
import { StatusBar } from "./status";

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("devirt", { log: true });
  const statusBar = new StatusBar();
  const started = new Server(context, log, statusBar);
  server = started;
  context.subscriptions.push(
    log,
    statusBar,
    ...registerCommands(started, log),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("devirt.path")) {
        await started.restart();
      } else if (change.affectsConfiguration("devirt")) {
        await started.reconfigure();
      }
    }),
  );
  await started.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
