// Makes the names in a hint lead to their bodies.

import * as vscode from "vscode";

/**
 * At a part's location VS Code runs Go to Definition, which goes nowhere without another extension, and with clangd
 * leads from the body back to the prototype. A command goes to the place itself.
 */
export function withOwnLinks(hint: vscode.InlayHint): vscode.InlayHint {
  for (const part of Array.isArray(hint.label) ? hint.label : []) {
    if (part.location) {
      const { uri, range } = part.location;
      const selection = new vscode.Range(range.start, range.start);
      part.command = { command: "vscode.open", title: "Go to the body", arguments: [uri, { selection }] };
      delete part.location;
    }
  }
  return hint;
}
