// Shows the report in a tab, which also works where the browser is on another machine than the project.

import { readFile, rm } from "node:fs/promises";
import { isAbsolute } from "node:path";
import { fileURLToPath } from "node:url";

import * as vscode from "vscode";

import type { Server } from "./server";

interface Place {
  path: string;
  line: number;
}

/** What the page asks for. */
interface Request {
  open?: Place;
  save?: true;
}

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
  const root = vscode.Uri.parse(await server.execute<string>("devirt.findRoot", subject.toString()));
  const { webview } = vscode.window.createWebviewPanel("devirt.report", title, vscode.ViewColumn.Active, options);
  webview.onDidReceiveMessage(({ open }: Request) => {
    (open ? openPlace(root, open) : save(root, page)).catch((error) => vscode.window.showErrorMessage(String(error)));
  });
  webview.html = page;
}

async function openPlace(root: vscode.Uri, { path, line }: Place): Promise<void> {
  const file = isAbsolute(path) ? vscode.Uri.file(path) : vscode.Uri.joinPath(root, path);
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  await vscode.window.showTextDocument(file, { selection, viewColumn: vscode.ViewColumn.Beside });
}

async function save(root: vscode.Uri, page: string): Promise<void> {
  const defaultUri = vscode.Uri.joinPath(root, "devirt-report.html");
  const file = await vscode.window.showSaveDialog({ defaultUri, filters: { HTML: ["html"] } });
  if (file) {
    await vscode.workspace.fs.writeFile(file, Buffer.from(page));
  }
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
