// Shows the report in a tab, which also works where the browser is on another machine than the project.

import { readFile, rm } from "node:fs/promises";
import { fileURLToPath } from "node:url";

import * as vscode from "vscode";

import type { Server } from "./server";

export async function openReport(server: Server): Promise<void> {
  const document = vscode.window.activeTextEditor?.document.uri;
  const subject = document?.scheme === "file" ? [document.toString()] : [];
  const path = fileURLToPath(await server.execute<string>("devirt.writeReport", ...subject));
  const page = await readFile(path, "utf8");
  await rm(path);
  const options = { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [] };
  vscode.window.createWebviewPanel("devirt.report", "devirt report", vscode.ViewColumn.Active, options).webview.html =
    page;
}
