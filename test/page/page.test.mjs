// The page of --trace-loop=FILE.html, in Chromium. `tools/test page` sets GYRE and CHROMIUM, and
// points NODE_PATH at Playwright.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';

const TWO_TIMERS = `setTimeout(() => {
  console.log('timeout1');
  process.nextTick(() => console.log('nextTick'));
});
setTimeout(() => console.log('timeout2'));
Promise.resolve().then(() => console.error('then'));
`;

const folder = mkdtempSync(join(tmpdir(), 'gyre-page-'));
const browser = await createRequire(import.meta.url)('playwright-core').chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ['--disable-gpu', '--disable-quic'],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Traces a script and opens its page, which must raise no error and load nothing else. */
async function open(context, source, { name = 'script.cjs', words = [name], hash = '' } = {}) {
  writeFileSync(join(folder, name), source);
  execFileSync(process.env.GYRE, ['--trace-loop=trace.html', ...words], {
    cwd: folder,
    input: words[0] === '-' ? source : undefined,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const address = pathToFileURL(join(folder, 'trace.html')).href;
  const page = await browser.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error));
  page.on('console', (message) => faults.push(message.text()));
  page.on('request', (request) => request.url().startsWith(address) || faults.push(request.url()));
  context.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(address + hash);
  return page;
}

const text = (page, selector) => page.locator(selector).textContent();
const texts = (page, selector) => page.locator(selector).allTextContents();
const stepNumber = async (page) => Number(await page.inputValue('#scrubber'));
const goToStep = (page, caption) =>
  page.locator('#steps .row', { hasText: caption }).first().click();

test('a step shows its source line, phase, queues and the output so far', async (context) => {
  const page = await open(context, TWO_TIMERS);
  await goToStep(page, 'queue nextTick');
  assert.match(await text(page, '#source [aria-current]'), /^ {2}process\.nextTick/);
  assert.equal(await text(page, '#phases [aria-current]'), 'timers');
  assert.deepEqual(await texts(page, '[data-queue=ticks] li'), ['#4 nextTickline 3']);
  assert.match(await text(page, '[data-queue=timers] li'), /^#2 setTimeout\(1 ms\)line 5, due/);
  assert.equal(await text(page, '#output'), 'then\ntimeout1\n');
  assert.equal(await text(page, '#output .stderr'), 'then\n');
});

test('going back undoes the queues and the output', async (context) => {
  const page = await open(context, TWO_TIMERS);
  await page.click('#last');
  assert.equal(await text(page, '#output'), 'then\ntimeout1\ntimeout2\nnextTick\n');
  assert.deepEqual(await texts(page, '#queues li'), []);
  await goToStep(page, 'drain: 1 promise job');
  assert.equal(await text(page, '#output'), '');
  assert.deepEqual(await texts(page, '[data-queue=promiseJobs] li'), ['#3 thenline 6']);
  await page.click('#next');
  assert.deepEqual(await texts(page, '[data-queue=promiseJobs] li'), []);
});

test('buttons, keys, the scrubber and the address choose the step', async (context) => {
  const page = await open(context, TWO_TIMERS, { hash: '#4' });
  const last = Number(await page.getAttribute('#scrubber', 'max'));
  assert.equal(await stepNumber(page), 4);
  for (const [button, step] of Object.entries({ next: 5, back: 4, last, first: 1 })) {
    await page.click(`#${button}`);
    assert.equal(await stepNumber(page), step, button);
  }
  await page.locator('#scrubber').fill('3');
  assert.match(await text(page, '#caption'), /^arm setTimeout/);
  // With the focus still on the scrubber, which must not move twice.
  for (const [key, step] of Object.entries({ ArrowRight: 4, ArrowLeft: 3, End: last, Home: 1 })) {
    await page.keyboard.press(key);
    assert.equal(await stepNumber(page), step, key);
  }
  await page.keyboard.press('ArrowLeft');
  assert.equal(await stepNumber(page), 1);
  await page.keyboard.press('PageDown');
  assert.match(await text(page, '#caption'), /^turn \d+$/);
  await page.keyboard.press('Shift+ArrowRight');
  assert.match(await text(page, '#caption'), /^run setTimeout\(1 ms\) #1/);
});

test('source, output and names stay text', async (context) => {
  const markup = '</script><!--<script><img src=x onerror=console.log(1)>&amp;$&';
  const line = `console.log('${markup}\\u2028');`;
  const name = '<img src=x> "中".cjs';
  const source = Buffer.concat([Buffer.from([0x2f, 0x2f, 0xff]), Buffer.from(`\u2028\r\n${line}`)]);
  const page = await open(context, source, { name });
  await goToStep(page, 'stdout');
  assert.equal(await text(page, '#source [aria-current]'), line);
  assert.equal((await texts(page, '#source .row'))[0], '//\ufffd');
  assert.equal(await text(page, '#output'), `${markup}\u2028\n`);
  assert.deepEqual(await texts(page, '#script, #file'), [name, name]);
  assert.equal(await page.locator('img').count(), 0);
});

test('code from -e and from standard input has its source', async (context) => {
  const source = '\nsetImmediate(() => {});';
  for (const words of [['-e', source], ['-']]) {
    const page = await open(context, source, { words });
    await goToStep(page, 'run setImmediate');
    assert.equal(await text(page, '#source [aria-current]'), source.trim());
  }
});

test('a flood is folded, and its queue is counted', async (context) => {
  const page = await open(context, 'for (let i = 0; i < 50000; i++) setImmediate(() => {});');
  await page.keyboard.press('Shift+ArrowRight');
  await page.keyboard.press('Shift+ArrowRight');
  assert.equal(await text(page, '[data-queue=immediates] h2 span'), '49999');
  assert.equal((await texts(page, '[data-queue=immediates] li')).at(-1), 'and 49993 more');
  assert.ok(await page.isHidden('#notice'));
});

test('a trace that passes a limit says so, and still ends', async (context) => {
  const limits = {
    '20000 steps': 'for (let i = 0; i < 30000; i++) console.log(i);',
    '4 MiB of output': "console.log('x'.repeat(5e6));",
  };
  for (const [limit, source] of Object.entries(limits)) {
    const page = await open(context, source);
    assert.match(await page.innerText('#notice'), new RegExp(`at most ${limit}`));
    await page.keyboard.press('End');
    assert.ok((await stepNumber(page)) <= 20001);
    assert.equal(await text(page, '#caption'), 'the process ends with code 0');
  }
});

test('it follows the light or dark setting', async (context) => {
  const page = await open(context, TWO_TIMERS);
  const brightness = async (colorScheme) => {
    await page.emulateMedia({ colorScheme });
    const color = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    return Number(color.match(/\d+/)[0]);
  };
  assert.ok((await brightness('light')) > 200);
  assert.ok((await brightness('dark')) < 50);
});
