// Opens HTML reports in Chromium, as their readers do. `.ci/steps/browser.sh` installs what it needs and runs it.
// With SCREENSHOTS set to a folder, it leaves a picture of each view there.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";

const require = createRequire(import.meta.url);
const { chromium } = require("playwright-core");
const { REFUTE, CHROMIUM, SCREENSHOTS } = process.env;
const MARKUP = `"><img src=x onerror=alert(1)><script>alert(2)`;
const DESKTOP = { width: 1200, height: 900 };
const PHONE = { width: 360, height: 740 };

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "refute-browser-"));
const env = { ...process.env, GITHUB_ACTIONS: "", REFUTE_CACHE_DIR: path.join(folder, ".cache") };
let browser;

function refute(...words) {
  const run = spawnSync(REFUTE, words, { cwd: folder, encoding: "utf8", env });
  assert.equal(run.status, 1, run.stdout + run.stderr);
  return run.stdout;
}

before(async () => {
  fs.cpSync(new URL("../fixtures/gallery", import.meta.url), folder, { recursive: true });
  const printed = JSON.stringify(`</td></table></script>${MARKUP}</script>`);
  const program = `#include <stdio.h>\nint main(void) { puts(${printed}); fputs(${printed}, stderr); }\n`;
  fs.writeFileSync(path.join(folder, "solutions/walls", `${MARKUP}.c`), program);
  const report = JSON.parse(refute("check", "--shard", "1/1", "--format", "json", "--html", "gallery.html"));

  // 500 problems of 40 stored cases each.
  const model = report.problems.find((problem) => problem.id === "leaves");
  const runs = (run) => Array.from({ length: 40 }, (_, n) => ({ ...run, case: `generated/${n}.in`, input_bytes: 9 * n * n }));
  const solutions = model.solutions.map((solution) => ({ ...solution, runs: [...solution.runs, ...runs(solution.runs[0])] }));
  solutions[0].counterexample.message = `</noscript>${MARKUP}`;
  report.problems = Array.from({ length: 500 }, (_, n) => ({ ...model, id: `problem-${n}`, solutions }));
  fs.writeFileSync(path.join(folder, "large.json"), JSON.stringify(report));
  refute("merge", "large.json", "--html", "large.html");
  
  fs.mkdirSync(path.join(folder, "class"));
  fs.writeFileSync(path.join(folder, "right.py"), "print(int(input()))\n");
  for (let n = 0; n < 40; n++) {
    fs.writeFileSync(path.join(folder, "class", `학생 ${n}.py`), `print(${n % 4 ? "int" : "abs"}(int(input())))\n# ${n}\n`);
  }
  refute("stress", "--submissions", "class", "--ref", "right.py", "--input", "n: -999..999", "--cases", "100", "--html", "class.html");
  browser = await chromium.launch({ executablePath: CHROMIUM });
});

after(async () => {
  await browser?.close();
  fs.rmSync(folder, { recursive: true });
});

// Offline. Any request, dialog, script error or complaint on the console fails the test.
async function visit(name, options, inspect) {
  const context = await browser.newContext({ offline: true, viewport: DESKTOP, ...options });
  const [page, address, mishaps] = [await context.newPage(), pathToFileURL(path.join(folder, name)).href, []];
  page.on("request", (request) => request.url().startsWith(address) || mishaps.push(request.url()));
  page.on("dialog", (dialog) => mishaps.push(dialog.message()) && dialog.dismiss());
  page.on("pageerror", (error) => mishaps.push(error.message));
  page.on("console", (message) => mishaps.push(message.text()));
  await page.goto(address);
  await inspect(page);
  await context.close();
  assert.deepEqual(mishaps, []);
}

const brightness = (page) => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
const card = (page, name) => page.locator("#failures .card", { has: page.locator(".path", { hasText: name }) });

for (const [colorScheme, device, viewport] of [["light", "desktop", DESKTOP], ["dark", "desktop", DESKTOP], ["light", "phone", PHONE]]) {
  test(`the page is legible and accessible in ${colorScheme} on a ${device}`, () =>
    visit("gallery.html", { colorScheme, viewport }, async (page) => {
      if (SCREENSHOTS) await page.screenshot({ path: path.join(SCREENSHOTS, `${colorScheme}-${device}.png`), fullPage: true });
      assert.equal((await brightness(page)) > 128, colorScheme === "light");
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "it scrolls sideways");
      await page.evaluate(require("axe-core").source);
      const { violations } = await page.evaluate(() => axe.run({ resultTypes: ["violations"] }));
      assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), []);
    }));
}

test("failures come first, drawn, with the diff side by side, even with no script", () =>
  visit("gallery.html", { javaScriptEnabled: false }, async (page) => {
    assert.deepEqual(await page.locator("h2").allTextContents(), ["Failures", "Failed as expected", "Problems"]);
    const [right, wrong] = await Promise.all((await card(page, "drops_loops").locator("mark").all()).map((it) => it.boundingBox()));
    assert.ok(right.y === wrong.y && right.x + 200 < wrong.x);
    assert.equal(await card(page, "misses_the_last").locator(".figure circle").count(), 9);
    assert.equal(await card(page, "drops_loops").locator(".figure .arrow").count(), 9);
    assert.equal(await card(page, "skips_open_rows").locator(".figure rect").count(), 40);
    const leaves = page.locator(".problem", { hasText: "Count the leaves" });
    assert.deepEqual(await leaves.locator("text.limit").allTextContents(), ["limit 1 s", "limit 256 MB"]);
    for (const part of [".matrix .failed", ".limits tr", ".answers tr"]) assert.ok(await leaves.locator(part).first().isVisible(), part);
  }));

test("the page of a class starts with its whole table, groups equal failures and copies their input", () =>
  visit("class.html", { permissions: ["clipboard-read", "clipboard-write"] }, async (page) => {
    if (SCREENSHOTS) await page.screenshot({ path: path.join(SCREENSHOTS, "class.png"), fullPage: true });
    const table = page.locator(".whole .scroll");
    assert.ok((await table.boundingBox()).y < DESKTOP.height / 2);
    assert.equal(await table.locator("tbody tr").count(), 40);
    assert.ok(await table.evaluate((it) => it.scrollHeight <= it.clientHeight), "the table is cut");
    assert.equal(await page.locator(".shared a").count(), 10);
    assert.equal(await page.locator(".legend button").count(), 8);
    await page.locator(".shared a").first().click();
    await page.locator(".copy-input:visible").first().click();
    await page.getByText("Copied").waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "-1\n");
  }));

test("markup in names and outputs stays text", () =>
  visit("gallery.html", {}, async (page) => {
    assert.deepEqual([await page.locator("img").count(), await page.locator("script").count()], [0, 1]);
    assert.ok((await card(page, MARKUP).locator(".wrong").first().textContent()).includes(MARKUP));
  }));

test("everything is within reach of the keyboard", () =>
  visit("gallery.html", { colorScheme: "light" }, async (page) => {
    const pressOn = async (selector) => {
      for (let tabs = 0; !(await page.evaluate((it) => document.activeElement.matches(it), selector)); tabs++) {
        assert.ok(tabs < 100, `Tab never reaches ${selector}`);
        await page.keyboard.press("Tab");
      }
      await page.keyboard.press("Enter");
    };
    await pressOn("#theme");
    assert.ok((await brightness(page)) < 128);
    const [download] = await Promise.all([page.waitForEvent("download"), pressOn("a[download]")]);
    assert.equal(fs.readFileSync(await download.path(), "utf8"), fs.readFileSync(path.join(folder, "cases/inflow/samples/1.in"), "utf8"));
    await pressOn(".legend button");
    assert.equal(await page.locator(".plot .dim").count(), 2);
    await pressOn(`a[href="#${await page.locator("#expected .card").getAttribute("id")}"]`);
    await page.locator("#expected .diff").waitFor();
  }));

test("a report of 500 problems is folded, and any of them can be found and opened", () =>
  visit("large.html", {}, async (page) => {
    assert.ok((await page.locator("details[open]").count()) <= 15);
    assert.ok((await page.evaluate(() => document.querySelectorAll("*").length)) < 40_000);
    await page.keyboard.press("/");
    await page.keyboard.type("problem-437");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    const shown = page.locator(".problem:not([hidden])");
    assert.equal(await shown.count(), 1);
    await shown.locator(".matrix th", { hasText: "generated/39.in" }).waitFor();
    await shown.locator(".solutions a").first().click();
    const opened = card(page, "misses_the_last").nth(437);
    await opened.locator(".copy").first().waitFor();
    assert.ok((await opened.locator(".why").textContent()).endsWith(MARKUP));
    assert.equal(await page.locator("img").count(), 0);
  }));
