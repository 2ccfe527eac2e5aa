// The item in the status bar.

import * as vscode from "vscode";

export interface ProjectStatus {
  root: string;
  state: "indexing" | "ready" | "failed" | "closed";
  detail: string;
  notices: string[];
}

export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("devirt.status", vscode.StatusBarAlignment.Right);
  private readonly projects = new Map<string, ProjectStatus>();
  private isRunning = true;

  constructor() {
    this.item.name = "devirt";
    this.item.command = { command: "workbench.action.quickOpen", arguments: [">devirt: "], title: "Show Commands" };
    this.render();
    this.item.show();
  }

  showServer(isRunning: boolean): void {
    this.isRunning = isRunning;
    if (!isRunning) {
      this.projects.clear();
    }
    this.render();
  }

  showProject(status: ProjectStatus): void {
    if (status.state === "closed") {
      this.projects.delete(status.root);
    } else {
      this.projects.set(status.root, status);
    }
    this.render();
  }

  dispose(): void {
    this.item.dispose();
  }

  private render(): void {
    const projects = [...this.projects.values()];
    const hasFailed = !this.isRunning || projects.some(({ state }) => state === "failed");
    const isIndexing = projects.some(({ state }) => state === "indexing");
    this.item.text = `$(${hasFailed ? "error" : isIndexing ? "loading~spin" : "type-hierarchy-sub"}) devirt`;
    this.item.backgroundColor = hasFailed ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    const lines = projects.flatMap(({ root, state, detail, notices }) => [`${root}: ${detail || state}`, ...notices]);
    this.item.tooltip = this.isRunning ? lines.join("\n\n") : "The server is not running. Its log says why.";
  }
}
