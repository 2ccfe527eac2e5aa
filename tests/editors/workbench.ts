// Real VS Code: code-server with an installed .vsix, shown in Chromium.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";

import type { Browser, FrameLocator, Locator, Page } from "playwright-core";

import { launchChromium } from "./chromium";

const MAX_LOADS = 5;

const QUIET_SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.editor.useModal": "off",
  "chat.disableAIFeatures": true,
  "extensions.ignoreRecommendations": true,
  "extensions.autoCheckUpdates": false,
  "git.enabled": false,
  "files.autoSave": "off",
  "editor.minimap.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
};

export class Workbench {
  private constructor(
    private readonly server: ChildProcess,
    private readonly host: string,
    private readonly browser: Browser,
    readonly page: Page,
  ) {}

  /** `home` is an empty folder for all that the editor stores. */
  static async start(vsix: string, home: string, settings: object = {}): Promise<Workbench> {
    const program = process.env.CODE_SERVER ?? "code-server";
    // Its extension host fails on any Node but the one beside it.
    const PATH = [dirname(program), process.env.PATH].join(delimiter);
    const env = { ...process.env, PATH, EXTENSIONS_GALLERY: "{}", XDG_CONFIG_HOME: home, XDG_DATA_HOME: home };
    mkdirSync(join(home, "code-server", "User"), { recursive: true });
    writeFileSync(
      join(home, "code-server", "User", "settings.json"),
      JSON.stringify({ ...QUIET_SETTINGS, ...settings }),
    );
    const extensions = ["--extensions-dir", join(home, "extensions")];
    execFileSync(program, [...extensions, "--install-extension", vsix], { env });
    const options = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check"];
    const browser = await launchChromium();
    const page = await browser.newPage({ viewport: { width: 1280, height: 760 }, deviceScaleFactor: 1.5 });
    page.setDefaultTimeout(180_000);
    const server = spawn(program, [...extensions, ...options], {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "inherit"],
    });
    for await (const line of createInterface(server.stdout)) {
      const host = /listening on http:\/\/([\d.:]+)/.exec(line)?.[1];
      if (host) {
        server.stdout.resume();
        return new Workbench(server, host, browser, page);
      }
    }
    await browser.close();
    throw new Error("code-server did not start");
  }

  async stop(): Promise<void> {
    await this.browser.close();
    if (this.server.pid) {
      process.kill(-this.server.pid, "SIGKILL");
    }
  }

  async openFolder(folder: string, file: string): Promise<void> {
    await this.open({ folder }, join(folder, file));
  }

  /** VS Code sometimes starts without the folders of a workspace's file. It is then loaded again. */
  async openWorkspace(workspace: string, file: string): Promise<void> {
    const folder = this.page.locator(".explorer-folders-view .monaco-list-row").first();
    for (let attempt = 1; ; attempt++) {
      await this.open({ workspace }, file);
      try {
        await folder.waitFor({ timeout: 5000 * attempt });
        return;
      } catch (error) {
        console.log(`the workspace has no folders at attempt ${attempt}`);
        if (attempt === MAX_LOADS) {
          throw error;
        }
      }
    }
  }

  private async open(place: Record<string, string>, file: string): Promise<void> {
    const payload = JSON.stringify([["openFile", `vscode-remote://${this.host}${file}`]]);
    await this.page.goto(`http://${this.host}/?${new URLSearchParams({ ...place, payload }).toString()}`);
    await this.page.locator(".view-line").first().waitFor();
  }

  /** Types into the box of Ctrl+P, and takes the entry that has `label`. */
  async pick(typed: string, label = typed.replace(">", "")): Promise<void> {
    await this.page.keyboard.press("Control+P");
    await this.page.locator(".quick-input-box input").fill(typed);
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: label }).first().click();
  }

  /** Editors close after the command returns, and the focus then moves, which would dismiss a list that is open. */
  async closeEditors(): Promise<void> {
    await this.pick(">View: Close All Editors");
    await this.page.locator(".editor-group-container.empty").waitFor();
    await this.page.locator(".view-line").first().waitFor({ state: "detached" });
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.pick(`:${line}:${column}`, `line ${line}`);
  }

  /** The editor draws a link anew when the pointer comes, so the click goes to its place. */
  async clickLink(link: Locator): Promise<void> {
    await link.hover();
    await this.page.keyboard.down("Control");
    await this.page.mouse.down();
    await this.page.mouse.up();
    await this.page.keyboard.up("Control");
  }

  report(): FrameLocator {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  /** A line of the editor with its hints, which spells spaces as U+00A0. */
  line(text: string): Locator {
    const pattern = new RegExp(text.replace(/[$()*+.?[\]^{|}]/g, "\\$&").replaceAll(" ", "\\s*"));
    return this.page.locator(".view-line", { hasText: pattern }).first();
  }
}
