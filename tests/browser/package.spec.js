// The npm tarball that `./dev package` wrote, installed in an empty folder.
import { execFile } from "node:child_process";
import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, FIXTURES, ROOT, SYNTHETIC, test as base } from "./support/fixtures.js";

const execute = promisify(execFile);
const ANNOTATIONS = join(SYNTHETIC, "annotations.jsonl");
const [STRONG, WEAK] = ["strong", "weak"].map((name) => join(SYNTHETIC, `runs/${name}.jsonl`));
const CAREFUL = join(ROOT, "www/demo/runs/careful.jsonl");

const test = base.extend({
  project: [
    async ({}, use) => {
      const folder = await mkdtemp(join(tmpdir(), "scry-eval-package-"));
      const tarball = (await readdir(join(ROOT, "target/package"))).find((name) => name.endsWith(".tgz"));
      await writeFile(join(folder, "package.json"), '{"type": "module"}');
      const flags = ["--offline", "--no-audit", "--no-fund", "--no-update-notifier"];
      await execute("npm", ["install", ...flags, join(ROOT, "target/package", tarball)], { cwd: folder });
      await use(folder);
      await rm(folder, { recursive: true });
    },
    { scope: "worker" },
  ],

  /** Runs `script(api, input)` in a Node process of its own, which must end by itself and in silence. */
  node: async ({ project }, use) => {
    await use(async (script, input) => {
      const source = `import * as fs from "node:fs/promises";
        import * as api from "scry-eval";
        console.log(JSON.stringify(await (${script})({ ...api, fs }, ${JSON.stringify(input)})));`;
      const options = { cwd: project, env: {}, maxBuffer: Infinity };
      const { stdout, stderr } = await execute(
        process.execPath,
        ["--input-type=module", "-e", source],
        options,
      );
      expect(stderr).toBe("");
      return JSON.parse(stdout);
    });
  },

  /** The command's report. */
  expected: async ({ command }, use) => {
    await use(async (...args) => {
      const { status, stdout, stderr } = await command([...args, "--format", "json"]);
      expect(status, stderr).toBe(0);
      return withAnySource(JSON.parse(stdout));
    });
  },
});

function withAnySource(report) {
  return { ...report, dataset: { ...report.dataset, source: expect.any(String) } };
}

async function shards() {
  const folder = join(SYNTHETIC, "data");
  return (await readdir(folder)).map((name) => join(folder, name));
}

test("Node gives the command's report for every form of input", async ({ node, expected }) => {
  const reports = await node(
    async ({ score, fs }, { shards, annotations, path }) => {
      const [lines, run] = [await fs.readFile(annotations), await fs.readFile(path)];
      const bytes = await Promise.all(shards.map((shard) => fs.readFile(shard)));
      const options = { name: "strong", explain: true };
      return Promise.all([
        score(bytes, run, options),
        score(new Blob([lines]), String(run), options),
        score(new Uint8Array(lines).buffer, new Blob([run]), options),
        score(Buffer.concat([run, lines]).subarray(run.length), new File([run], "strong.jsonl"), {
          explain: true,
        }),
      ]);
    },
    { shards: await shards(), annotations: ANNOTATIONS, path: STRONG },
  );
  const report = await expected("score", STRONG, "--dataset", SYNTHETIC, "--explain");
  expect(report.runs[0].intervals.issue_f1).toHaveLength(2);
  expect(reports).toEqual([report, report, report, report]);
});

test("Node compares two runs on a Hub, with options that mirror the flags", async ({
  node,
  expected,
  hub,
}) => {
  const report = await node(
    async ({ compare, fs }, { url, paths }) => {
      const [base, other] = await Promise.all(paths.map((path) => fs.readFile(path)));
      const rules = { iou: 0.3, matcher: "greedy-confidence", minConfidence: 0.2, answered_only: true };
      const boxes = { "box-order": "xyxy", boxScale: 1, explain: undefined };
      return compare(new URL(url), base, other, { ...rules, ...boxes, baseName: "weak", name: "strong" });
    },
    { url: hub.url, paths: [WEAK, STRONG] },
  );
  const flags = "--iou 0.3 --matcher greedy-confidence --min-confidence 0.2 --answered-only --box-order xyxy";
  expect(report).toEqual(await expected("compare", WEAK, STRONG, "--dataset", hub.url, ...flags.split(" ")));
  expect(report.comparison.known_issue_recall.interval).toHaveLength(2);
});

test("Node scores series, and gives other formats as text", async ({ node }) => {
  const runs = await Promise.all(
    [CAREFUL, join(ROOT, "www/demo/runs/eager.jsonl")].map((path) => readFile(path, "utf8")),
  );
  const result = await node(async ({ score, compare }, [careful, eager]) => {
    const nested = JSON.stringify({
      doc: { id: "quillmint__1" },
      said: [{ label: "Icon/Nav", box: [87, 7, 96, 11] }],
    });
    const reading = { idField: "doc.id", answerField: "said", boxOrder: "xyxy", boxScale: 100, boxSide: "b" };
    return {
      named: (await score("demo", { m: [careful, eager], alone: eager })).series.map(({ name, runs }) => [
        name,
        runs,
      ]),
      summary: (await compare("demo", careful, [careful, eager])).comparison.summary,
      matched: (await score("demo", nested, reading)).runs[0].metrics.matched_issues,
      latex: await score("demo", careful, { format: "latex" }),
    };
  }, runs);
  expect(result).toEqual({
    named: [["m", ["m 1", "m 2"]]],
    summary: expect.stringContaining("other has 8.0 points more mean recall than base"),
    matched: 1,
    latex: expect.stringContaining("tab:scry-results"),
  });
});

test("a report is plain data, whatever the tags and apps are called", async ({ node }) => {
  const found = await node(async ({ score }) => {
    const issues = [{ labels: ["__proto__"], box_b: { x: 0, y: 0, w: 1, h: 1 } }];
    const dataset = JSON.stringify({ id: "a", app_slug: "constructor", ground_truth_issues: issues });
    const report = await score(new Blob([dataset]), JSON.stringify({ id: "a", issues }));
    const { isDeepStrictEqual } = await import("node:util");
    const { name, by_tag, by_app } = report.runs[0];
    const isPlain = isDeepStrictEqual(report, JSON.parse(JSON.stringify(report)));
    return [isPlain, name, Object.keys(by_tag), Object.keys(by_app)];
  });
  expect(found).toEqual([true, "run", ["__proto__"], ["constructor"]]);
});

test("bad input is refused with a real Error that says why", async ({ node }) => {
  const run = await readFile(CAREFUL, "utf8");
  const table = [
    [["demo", run, { treshold: 0.5 }], "option `treshold`: there is no such option"],
    [["demo", run, { iou: "0.5" }], "option `iou`: invalid type: string"],
    [["demo", run, { iou: 50 }], "must be from 0 to 1"],
    [["demo", run, { matcher: "best" }], "option `matcher`: expected one of maximum, greedy-iou"],
    [["demo", run, { boxScale: 10 }], "option `boxScale`: expected one of 1, 100, 1000, pixels"],
    [["demo", run, 0.5], "options must be a plain object, but found number"],
    [["demo", { issues: [] }], "a run must be bytes, a Blob, a File or the file's text, but found Object"],
    [["demo"], "but found undefined"],
    [["demo", ""], "run: "],
    [["demo", '{"id": "nowhere__1", "issues": []}'], "nowhere__1"],
    [["./annotations.jsonl", run], "For a local file, pass its bytes"],
    [[["a.parquet"], run], "the dataset must be bytes"],
    [[null, run], "but found null"],
    [[[], run], "no parquet shard"],
  ];
  const said = await node(
    ({ score }, calls) =>
      Promise.all(
        calls.map((args) => score(...args).catch((error) => error instanceof Error && error.message)),
      ),
    table.map(([args]) => args),
  );
  expect(said).toEqual(table.map(([, message]) => expect.stringContaining(message)));
});

test("a shard that makes the parquet reader panic is an error, and later calls work", async ({ node }) => {
  const { messages, before, after } = await node(
    async ({ score, fs }, path) => {
      const [shard, run] = [await fs.readFile(path), '{"id": "alpha-notes__1", "issues": []}'];
      const [before, messages] = [await score(shard, run), new Set()];
      for (let at = 0; at < 200; at++) {
        const damaged = shard.with(at, shard[at] ^ 0x7f);
        await score(damaged, run).catch((error) => messages.add(error.message));
      }
      return { messages: [...messages], before, after: await score(shard, run) };
    },
    join(FIXTURES, "good-delta.parquet"),
  );
  expect(messages).toContain("dataset: it is damaged. Download the file again");
  expect(after).toEqual(before);
});

test("Chromium gives the command's report without a bundler", async ({
  page,
  project,
  serveSite,
  officialHub,
  expected,
}) => {
  const imports = { "scry-eval": "./node_modules/scry-eval/index.js" };
  const html = `<script type="importmap">${JSON.stringify({ imports })}</script>
    <script type="module">import * as api from "scry-eval"; window.api = api;</script>
    <input id="shards" type="file" multiple><input id="runs" type="file" multiple>`;
  await writeFile(join(project, "index.html"), html);
  await page.goto((await serveSite(project, { base: "/some/path/" })).url);
  await page.setInputFiles("#shards", await shards());
  await page.setInputFiles("#runs", [WEAK, STRONG]);

  const [compared, official] = await page.evaluate(async (repo) => {
    const [shards, runs] = ["#shards", "#runs"].map((input) => document.querySelector(input).files);
    return [
      await window.api.compare(shards, ...runs, { explain: true }),
      await window.api.score(`hf:${repo}`, runs[1]),
    ];
  }, officialHub.repo);
  expect(compared).toEqual(await expected("compare", WEAK, STRONG, "--dataset", SYNTHETIC, "--explain"));
  expect(official.runs[0]).toMatchObject({ comparable: "yes", metrics: compared.runs[1].metrics });
});

test("the types describe a real report, and catch mistakes", async ({ project, expected }) => {
  const flags = ["--dataset", SYNTHETIC, "--explain", "--box-order", "xyxy"];
  const partial = join(project, "partial.jsonl");
  await writeFile(partial, (await readFile(STRONG, "utf8")).split("\n").slice(0, 99).join("\n"));
  const report = await expected("compare", WEAK, partial, ...flags);
  expect(report.runs[1].notices[0].examples).not.toEqual([]);
  const source = `import { compare, score, type Options, type Report } from "scry-eval";
    export const real: Report = ${JSON.stringify({ ...report, dataset: { ...report.dataset, source: "" } })};
    const options: Options = { iou: 0.5, matcher: "greedy-iou", boxScale: 1000 };
    const { runs } = await score([new Uint8Array()], new Blob(), options);
    export const recall: number | null = runs[0].metrics.known_issue_recall;
    export const summary: string = (await compare("demo", "", "")).comparison.summary;
    // @ts-expect-error
    export const mayBeNull: number = runs[0].metrics.known_issue_recall;
    // @ts-expect-error
    runs[0].by_tag["Icon/Nav"].recall;
    // @ts-expect-error
    score("demo", "", { matcher: "best" });`;
  await writeFile(join(project, "use.ts"), source);
  const options = ["--noEmit", "--strict", "--target", "es2022", "--module", "nodenext", "use.ts"];
  const checked = await execute(join(ROOT, "tests/browser/node_modules/.bin/tsc"), options, {
    cwd: project,
  }).catch((error) => error);
  expect({ code: checked.code, said: checked.stdout }).toEqual({ code: undefined, said: "" });
});
