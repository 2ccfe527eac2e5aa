// The editor's settings, and what the server is told of them.

import * as vscode from "vscode";

/** Each setting that the server takes, with its key in devirt.toml. */
const SERVER_KEYS = {
  hints: "hints",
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

/** Only what the user has set, since a default must not override devirt.toml. */
export function serverSettings(): Record<string, unknown> {
  const chosen: Record<string, unknown> = {};
  for (const [name, key] of Object.entries(SERVER_KEYS)) {
    const scopes = settings().inspect(name);
    if ((scopes?.workspaceValue ?? scopes?.globalValue ?? "") !== "") {
      chosen[key] = settings().get(name);
    }
  }
  return settings().get("showHints") ? chosen : { ...chosen, hints: [] };
}

/** In the scope that decides it now. */
export async function toggleHints(): Promise<void> {
  const isOfWorkspace = settings().inspect("showHints")?.workspaceValue !== undefined;
  const scope = isOfWorkspace ? vscode.ConfigurationTarget.Workspace : vscode.ConfigurationTarget.Global;
  await settings().update("showHints", !settings().get("showHints"), scope);
}
