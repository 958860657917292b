// "Show Model" in real VS Code. The screenshot `model` is the README's picture.
import assert from "node:assert/strict";
import { EDITOR, PATH, scene, STATUS } from "./workbench";

const MODEL = `import keras
from keras import layers

image = keras.Input((32, 32, 3), name="image")
x = layers.Conv2D(32, 3, padding="same")(image)

y = layers.Conv2D(32, 3, padding="same")(x)
y = layers.BatchNormalization()(y)
x = layers.Add(name="residual")([x, y])

x = layers.GlobalAveragePooling2D()(x)
scores = layers.Dense(10, name="scores")(x)
model = keras.Model(image, scores)
`;
const MARKUP = "<img src=x onerror=alert(1)>";
const NESTED = `import keras
inner = keras.Sequential([keras.layers.Dense(4, name="${MARKUP}")])
model = keras.Sequential([keras.Input((3,)), inner])
`;

scene(
  "a model is drawn, follows edits, and leads to its lines",
  {
    files: {
      "model.py": MODEL,
      "nested.py": NESTED,
      "tf-lsp.toml": 'tensorflow = "2.22"',
      ".vscode/settings.json": { "tfLsp.inlayHints.shapes": false },
    },
    path: PATH,
    trusted: true,
  },
  async (editor) => {
    const { page } = editor;
    const panel = page.frameLocator("iframe.webview").frameLocator("#active-frame");
    const box = (text: string) => panel.locator(".box", { hasText: text });

    await editor.open("model.py");
    await editor.see(".statusbar", "TF 2.22");
    await editor.command("tf-lsp: Show Model");
    await panel.getByText("Parameters: 10,602 (10,538 trainable, 64 non-trainable)").waitFor();
    assert.equal(await panel.locator(".box").count(), 7);
    assert.equal(await panel.locator("polyline").count(), 7);
    await page.keyboard.press("Control+b");
    await box("residual").click();
    await editor.see(".statusbar", "Ln 9, Col 5");
    await editor.screenshot("model");

    await editor.goTo(7, 19);
    await page.keyboard.press("Control+d");
    await editor.see(".statusbar", "(2 selected)");
    await page.keyboard.type("64");
    await editor.see(EDITOR, "Conv2D(64,");
    await panel.locator(".box.fault", { hasText: "residual" }).waitFor();
    await panel.locator(".error", { hasText: "same size on axis 3" }).waitFor();
    await editor.screenshot("model-fault");

    await page.keyboard.press("Control+b");
    await editor.open("nested.py");
    // The tab comes before its editor, which the command needs.
    await editor.see(EDITOR, "inner");
    await editor.see(STATUS, "TF 2.22");
    await editor.command("tf-lsp: Show Model");
    await box("Sequential").locator(".opener").click();
    await box(`${MARKUP} (Dense)`).waitFor();
    assert.equal(await panel.locator("img").count(), 0);
    await editor.screenshot("model-nested");
  },
);
