// Shows the report in a tab, which also works where the browser is on another machine than the project.

import { readFile, rm } from "node:fs/promises";
import { fileURLToPath } from "node:url";

import * as vscode from "vscode";

import type { Server } from "./server";

export async function openReport(server: Server): Promise<void> {
  const subject = await chooseSubject();
  if (!subject) {
    return;
  }
  const path = fileURLToPath(await server.execute<string>("devirt.writeReport", subject.toString()));
  const page = await readFile(path, "utf8");
  await rm(path);
  const folder = vscode.workspace.getWorkspaceFolder(subject);
  const title = folder ? `devirt report: ${folder.name}` : "devirt report";
  const options = { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [] };
  vscode.window.createWebviewPanel("devirt.report", title, vscode.ViewColumn.Active, options).webview.html = page;
}

/** The file that is being edited, else the only folder, else the one that the user picks. */
async function chooseSubject(): Promise<vscode.Uri | undefined> {
  const document = vscode.window.activeTextEditor?.document;
  const isSource = document?.languageId === "cpp" || document?.languageId === "java";
  if (document?.uri.scheme === "file" && (isSource || vscode.workspace.getWorkspaceFolder(document.uri))) {
    return document.uri;
  }
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) {
    throw new Error("Open a folder, or a C++ or Java file, to get its report.");
  }
  const placeHolder = "The folder to report on";
  return (folders.length === 1 ? folders[0] : await vscode.window.showWorkspaceFolderPick({ placeHolder }))?.uri;
}
