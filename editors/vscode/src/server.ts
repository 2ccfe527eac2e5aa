// The connection to `devirt lsp`.

import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";

import { withOwnLinks } from "./hints";
import { serverSettings, settings } from "./settings";
import type { ProjectStatus, StatusBar } from "./status";

const LANGUAGES = ["cpp", "java"];

type Relation = "implementations" | "calls";

export class Server {
  private client: lsp.LanguageClient | undefined;
  /** Restarts wait for each other, so that two servers never run at once. */
  private lastRestart: Promise<void> = Promise.resolve();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
    private readonly statusBar: StatusBar,
  ) {}

  restart(): Promise<void> {
    this.lastRestart = this.lastRestart.then(async () => {
      await this.stop();
      this.client = this.createClient();
      // The client has told the user why it failed.
      await this.client.start().catch(() => undefined);
    });
    return this.lastRestart;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch(() => undefined);
  }

  async reconfigure(): Promise<void> {
    if (this.client?.isRunning()) {
      await this.client.sendNotification(lsp.DidChangeConfigurationNotification.type, {
        settings: { devirt: serverSettings() },
      });
    }
  }

  async execute<Result>(command: string, ...parameters: unknown[]): Promise<Result> {
    return (await this.running().sendRequest(lsp.ExecuteCommandRequest.type, {
      command,
      arguments: parameters,
    })) as Result;
  }

  /** Jumps to the place if there is only one, and else shows them all where the cursor is. */
  async showRelated(uri: string, { line, character }: lsp.Position, relation: Relation): Promise<void> {
    const found = await this.execute<lsp.Location[]>("devirt.listRelated", uri, { line, character }, relation);
    const locations = found.map((location) => this.running().protocol2CodeConverter.asLocation(location));
    const origin = [vscode.Uri.parse(uri), new vscode.Position(line, character)];
    await vscode.commands.executeCommand(
      "editor.action.goToLocations",
      ...origin,
      locations,
      "peek",
      "No target in the project",
    );
  }

  private running(): lsp.LanguageClient {
    if (!this.client?.isRunning()) {
      throw new Error("devirt's server is not running. Its log says why.");
    }
    return this.client;
  }

  private createClient(): lsp.LanguageClient {
    const bundled = this.context.asAbsolutePath(process.platform === "win32" ? "dist/devirt.exe" : "dist/devirt");
    const isVerbose = this.log.logLevel === vscode.LogLevel.Debug || this.log.logLevel === vscode.LogLevel.Trace;
    const env = isVerbose ? { ...process.env, DEVIRT_LOG: "debug" } : process.env;
    const program = { command: settings().get<string>("path") || bundled, args: ["lsp"], options: { env } };
    const client = new lsp.LanguageClient("devirt", "devirt", program, {
      documentSelector: LANGUAGES.map((language) => ({ scheme: "file", language })),
      diagnosticCollectionName: "devirt",
      outputChannel: this.log,
      revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
      middleware: {
        workspace: { configuration: ({ items }) => items.map(serverSettings) },
        provideInlayHints: async (document, range, token, next) =>
          (await next(document, range, token))?.map(withOwnLinks),
        provideCodeLenses: (document, token, next) => (settings().get("showCodeLenses") ? next(document, token) : []),
        executeCommand: (command, parameters, next): unknown =>
          command === "devirt.listRelated"
            ? this.showRelated(...(parameters as Parameters<Server["showRelated"]>))
            : next(command, parameters),
      },
    });
    client.registerFeature(statusFeature);
    client.onNotification("devirt/status", (status: ProjectStatus) => this.statusBar.showProject(status));
    client.onDidChangeState(({ newState }) =>
      this.statusBar.showServer(newState === lsp.State.Running || newState === lsp.State.Starting),
    );
    return client;
  }
}

const statusFeature: lsp.StaticFeature = {
  fillClientCapabilities: (capabilities) => {
    capabilities.experimental = { devirtStatus: true };
  },
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};
