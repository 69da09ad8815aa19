import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { bytesOfText, textOfBytes } from '../../shared/template/index.ts';
import { DATA } from './cases.ts';
import { outputOf } from './render.ts';

/** Runs templates in one chart. Gives their outputs or, if helm fails, the index of the one that it blames. */
function runChart(templates) {
  const chart = mkdtempSync(join(tmpdir(), 'lading-template-'));
  try {
    mkdirSync(join(chart, 'templates'));
    writeFileSync(join(chart, 'Chart.yaml'), 'apiVersion: v2\nname: c\nversion: 1.0.0\n');
    writeFileSync(join(chart, 'values.yaml'), JSON.stringify({ data: DATA }));
    const lines = templates.map((text, at) => {
      writeFileSync(join(chart, 'templates', `_case${at}.tpl`), text);
      return `# =={{ include "c/templates/_case${at}.tpl" (deepCopy .Values.data) | b64enc }}\n`;
    });
    writeFileSync(join(chart, 'templates', 'all.yaml'), `kind: Cases\n${lines.join('')}`);
    const env = { ...process.env, TZ: 'UTC' };
    const { status, stdout, stderr, error } = spawnSync('helm', ['template', chart], {
      encoding: 'utf8',
      env,
      maxBuffer: 2 ** 28,
    });
    if (error) throw error;
    if (status === 0)
      return [...stdout.matchAll(/^# ==(.*)$/gm)].map(([, text]) => textOfBytes(Buffer.from(text, 'base64')));
    const blamed = /_case(\d+)\.tpl/.exec(stderr)?.[1] ?? /all\.yaml:(\d+)/.exec(stderr)?.[1] - 2;
    if (Number.isNaN(blamed)) throw new Error(stderr);
    return Number(blamed);
  } finally {
    rmSync(chart, { recursive: true });
  }
}

/** What helm gives for each template, or undefined where it fails. Each failure costs another run. */
function helmOutputs(templates) {
  const pending = [...templates];
  const failed = [];
  for (;;) {
    const result = runChart(pending);
    if (Array.isArray(result)) return result.map((output, at) => (failed.includes(at) ? undefined : output));
    if (templates.length === 1) return [undefined];
    failed.push(result);
    pending[result] = '';
  }
}

/**
 * The templates on which helm and the engine disagree, in output or in whether they fail. Of those that the engine
 * refuses, only the first `maxRefusals` are put to helm, since each takes a run of its own.
 */
export async function disagreements(templates, maxRefusals = Infinity) {
  const cases = [];
  for (const template of new Set(templates)) {
    const output = await outputOf(template, DATA);
    cases.push({ template, ours: output === undefined ? undefined : textOfBytes(bytesOfText(output)) });
  }
  const accepted = cases.filter(({ ours }) => ours !== undefined);
  const refused = cases.filter(({ ours }) => ours === undefined).slice(0, maxRefusals);
  const batches = refused.map((one) => [one]);
  for (let at = 0; at < accepted.length; at += 500) batches.push(accepted.slice(at, at + 500));
  return batches.flatMap((batch) => {
    const outputs = helmOutputs(batch.map(({ template }) => template));
    return batch.map((one, at) => ({ ...one, helm: outputs[at] })).filter(({ ours, helm }) => ours !== helm);
  });
}
