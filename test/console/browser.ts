import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';

const QUIET = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'];

let browser: Awaited<ReturnType<typeof chromium.launch>>;

beforeAll(async () => {
  const executablePath = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find(existsSync);
  if (!executablePath) throw new Error('these tests need chromium on PATH');
  browser = await chromium.launch({ executablePath, args: QUIET });
});

afterAll(() => browser?.close());

/**
 * Opens the console. The test fails if the page throws, breaks its content security policy, opens a prompt, or asks
 * anything of another origin.
 */
export async function openConsole(url, options = {}) {
  const context = await browser.newContext(options);
  const faults = [];
  const requests = [];
  await context.route(
    ({ origin }) => origin !== new URL(url).origin,
    (route) => {
      faults.push(`request to ${route.request().url()}`);
      return route.abort();
    },
  );
  const page = await context.newPage();
  page.on('request', (request) => requests.push(request));
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('dialog', (dialog) => faults.push(`prompt: ${dialog.message()}`) && dialog.dismiss());
  page.on('console', (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return {
    page,
    requests,
    visit: (place) => page.goto(`${new URL(url).origin}/#${place}`),
    sees: (text) => page.getByText(text).first().waitFor(),
    follow: (name) => page.getByRole('link', { name, exact: true }).first().click(),
    press: (name) => page.getByRole('button', { name, exact: true }).first().click(),
    confirm: (name) => page.getByRole('dialog').getByRole('button', { name, exact: true }).click(),
    choose: (name, buffer) => page.locator('input[type=file]').setInputFiles({ name, mimeType: '', buffer }),
    /** Waits for the first links of the table's rows to be these. */
    lists: (names) =>
      expect.poll(() => page.locator('td:first-child > a').allTextContents(), { timeout: 30_000 }).toEqual(names),
  };
}
