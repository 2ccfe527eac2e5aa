// The editor's settings, and what the server is told of them.

import * as vscode from "vscode";

/** Each setting that the server takes, with its key in devirt.toml. */
const SERVER_KEYS = {
  hints: "hints",
  diagnostics: "diagnostics",
  world: "world",
  select: "select",
  ignore: "ignore",
  classpath: "classpath",
  jdk: "jdk",
  compileCommands: "compile-commands",
  profile: "profile",
  remarks: "remarks",
  binary: "binary",
};

export function settings(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration("devirt");
}

/** An empty setting leaves its key to devirt.toml. Each default is empty, as the settings screen cannot store a default. */
export function serverSettings(): Record<string, unknown> {
  const chosen: Record<string, unknown> = {};
  for (const [name, key] of Object.entries(SERVER_KEYS)) {
    const value = settings().get<string | string[]>(name);
    if (value?.length) {
      chosen[key] = value;
    }
  }
  return settings().get("showHints") ? chosen : { ...chosen, hints: [] };
}

export async function toggleHints(): Promise<void> {
  await choose("showHints", !settings().get("showHints"));
}

export async function listAllFindings(): Promise<void> {
  await choose("diagnostics", "project");
  await vscode.commands.executeCommand("workbench.panel.markers.view.focus");
}

export async function listOpenFindings(): Promise<void> {
  await choose("diagnostics", "open-files");
}

/** In the scope that decides it now. */
async function choose(name: string, value: unknown): Promise<void> {
  const isOfWorkspace = settings().inspect(name)?.workspaceValue !== undefined;
  const scope = isOfWorkspace ? vscode.ConfigurationTarget.Workspace : vscode.ConfigurationTarget.Global;
  await settings().update(name, value, scope);
}
