// Real VS Code, as code-server on the loopback address, driven through Chromium.
import { ChildProcess, execFileSync, spawn } from "node:child_process";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { test } from "node:test";
import { Browser, chromium, errors, Page } from "playwright-core";
import { findOnPath } from "../src/programs";

export const PATH = (process.env.PATH ?? "").split(path.delimiter);
export const STATUS = '[id="tf-lsp.tf-lsp.release"]';
export const EDITOR = ".editor-instance";
export const TOAST = ".notification-toast";

export interface Options {
  files: Record<string, string | object>;
  /** The folders on PATH, besides the editor's own. */
  path: string[];
  trusted: boolean;
  /** A `.code-workspace` file among `files`, to open in the place of the folder. */
  workspace?: string;
  /** Folders of other extensions, by name, with their files. */
  extensions?: Record<string, Record<string, string | object>>;
}

const QUIET = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "security.workspace.trust.startupPrompt": "never",
  "security.workspace.trust.banner": "never",
  "chat.disableAIFeatures": true,
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "json.schemaDownload.enable": false,
  "git.enabled": false,
  "files.autoSave": "off",
  "editor.minimap.enabled": false,
};

function write(folder: string, files: Record<string, string | object>): void {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    const isRaw = typeof content === "string" || content instanceof Buffer;
    fs.writeFileSync(file, isRaw ? content : JSON.stringify(content), { mode: 0o755 });
  }
}

function address(server: ChildProcess): Promise<string> {
  return new Promise((resolve, reject) => {
    let output = "";
    server.on("exit", () => reject(new Error(output)));
    server.stdout?.on("data", (chunk: Buffer) => {
      const found = /listening on (http:\S+)/.exec((output += chunk.toString()));
      if (found?.[1]) resolve(found[1]);
    });
  });
}

export class Workbench {
  readonly home = fs.mkdtempSync(path.join(os.tmpdir(), "tf-lsp-"));
  readonly folder = path.join(this.home, "project");
  page!: Page;
  private browser: Browser | undefined;
  private server: ChildProcess | undefined;

  async start(options: Options): Promise<void> {
    const { home } = this;
    const tools = path.join(process.env.TF_LSP_EDITORS ?? "", "bin");
    write(this.folder, options.files);
    write(home, { "config.yaml": "auth: none\ncert: false\n", "data/User/settings.json": QUIET });
    for (const [name, files] of Object.entries(options.extensions ?? {})) {
      write(path.join(home, "extensions", name), files);
    }
    // code-server runs the `node` that comes first, and needs its own.
    const env: NodeJS.ProcessEnv = { ...process.env, EXTENSIONS_GALLERY: "{}", XDG_DATA_HOME: home };
    env.PATH = [tools, ...options.path].join(path.delimiter);
    for (const name of ["PORT", "VIRTUAL_ENV", "CONDA_PREFIX", "VSCODE_IPC_HOOK_CLI", "NODE_TEST_CONTEXT"]) {
      delete env[name];
    }
    const program = path.join(tools, "code-server");
    const places = ["--config", `${home}/config.yaml`, "--user-data-dir", `${home}/data`];
    places.push("--extensions-dir", `${home}/extensions`);
    execFileSync(program, [...places, "--install-extension", path.resolve("tf-lsp.vsix")], { env });
    const flags = ["--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
    flags.push("--disable-proxy", ...(options.trusted ? ["--disable-workspace-trust"] : []));
    // Inherited by the extension host, so that a login shell does not replace this PATH.
    this.server = spawn(program, [...places, ...flags], { env: { ...env, VSCODE_CLI: "1" }, detached: true });
    const url = await address(this.server);
    this.browser = await chromium.launch({
      executablePath: findOnPath("chromium"),
      args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    this.page = await this.browser.newPage({ viewport: { width: 1200, height: 680 } });
    this.page.setDefaultTimeout(90_000);
    await this.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    const opened = encodeURIComponent(path.join(this.folder, options.workspace ?? ""));
    await this.page.goto(`${url}?${options.workspace ? "workspace" : "folder"}=${opened}`);
  }

  async close(): Promise<void> {
    await this.screenshot(`end-${path.basename(this.home)}`).catch(() => {});
    await this.browser?.close();
    if (this.server?.pid) process.kill(-this.server.pid, "SIGKILL");
    fs.rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({ path: `dist/screenshots/${name}.png`, animations: "disabled" });
  }

  async open(file: string): Promise<void> {
    await this.page.locator(`.explorer-folders-view .monaco-list-row[aria-label^="${file}"]`).dblclick();
    await this.page.locator(".tab.active", { hasText: file }).first().waitFor();
  }

  /** Choose from the open quick pick. */
  async pick(typed: string, label = typed): Promise<void> {
    await this.page.locator(".quick-input-box input:visible").fill(typed);
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: label }).first().click();
  }

  async command(name: string): Promise<void> {
    // A click, since keys go astray while a preview has the focus.
    await this.page.locator(".command-center-center").click();
    await this.pick(`>${name}`, name);
  }

  async goTo(row: number, column: number): Promise<void> {
    await this.page.locator(".command-center-center").click();
    await this.pick(`:${row}:${column}`, `line ${row}`);
    // Keys that are typed before the editor has the focus back are lost.
    await this.see(".statusbar", `Ln ${row}, Col ${column}`);
    await this.see(".monaco-editor.focused");
  }

  see(selector: string, text?: string | RegExp): Promise<void> {
    return this.page.locator(`${selector}:visible`, { hasText: text }).first().waitFor();
  }

  /** Wait until nothing of the kind is on screen. */
  miss(selector: string, text?: string | RegExp): Promise<void> {
    return this.page.locator(`${selector}:visible`, { hasText: text }).first().waitFor({ state: "hidden" });
  }

  /** Wait for text in the Markdown preview. */
  read(text: string): Promise<void> {
    const webview = this.page.frameLocator('iframe.webview[src*="markdown-language-features"]').last();
    const preview = webview.frameLocator("#active-frame");
    return preview.getByText(text).first().waitFor();
  }

  /** Apply the preferred fix of the first error under `root`, and save. */
  async quickFix(root: string, title: string, screenshot: string): Promise<void> {
    const squiggle = this.page.locator(`${root} .squiggly-error`).first();
    await squiggle.waitFor();
    const box = await squiggle.boundingBox();
    if (box) await this.page.mouse.click(box.x + box.width / 2, box.y + box.height / 2);
    await this.see(`${root} :is(.lightBulbWidget, [class*="codicon-gutter-lightbulb"])`);
    await this.page.keyboard.press("Control+.");
    await this.see(".action-widget .monaco-list-row.focused", title);
    await this.screenshot(screenshot);
    await this.page.keyboard.press("Enter");
    await squiggle.waitFor({ state: "detached" });
    await this.page.keyboard.press("Control+s");
  }

  async fileHolds(name: string, text: string): Promise<void> {
    const file = path.join(this.folder, name);
    for (let attempt = 0; attempt < 150; attempt++) {
      if (fs.existsSync(file) && fs.readFileSync(file, "utf8").includes(text)) return;
      await this.page.waitForTimeout(200);
    }
    throw new Error(`${name} never came to hold ${text}`);
  }
}

type Script = (editor: Workbench) => Promise<void>;

async function perform(options: Options, play: Script): Promise<void> {
  const editor = new Workbench();
  try {
    await editor.start(options);
    await play(editor);
  } catch (error) {
    if (error instanceof errors.TimeoutError) {
      const shown = await editor.page.locator(`${TOAST}, .tab, .monaco-dialog-box`).allInnerTexts();
      console.error(error.message, "On screen:", shown);
    }
    throw error;
  } finally {
    await editor.close();
  }
}

/** A busy browser can lose a click or a key, so a wait that runs out gets one more try. A failed assertion does not. */
export function scene(name: string, options: Options, play: Script): void {
  void test(name, () =>
    perform(options, play).catch((error: unknown) => {
      if (!(error instanceof errors.TimeoutError)) throw error;
      return perform(options, play);
    }),
  );
}
