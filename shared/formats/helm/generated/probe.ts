import { sameJson } from '../../../base/json.ts';
import { InputError } from '../../../base/problem.ts';
import type { Draw } from './draw.ts';
import type { Answer } from './draws.ts';
import { type Field, fieldsOf, placeOf } from './fields.ts';
import type { Pass, Renderer } from './pass.ts';

/** A field that changed with a draw. */
export interface Change extends Field {
  /** The field's text with the other value. */
  other: string;
}

/** A small number may change without changing the output, so several other values are tried. */
const PROBES_OF_COARSE_DRAWS = 10;

/** More draws than this in one field, as when a key is built digit by digit, are not told apart. */
export const MOST_SEPARATE_DRAWS = 8;

/** The part that differs becomes `*`, in whole words, since two random words may begin or end alike. */
function maskDifference(name: string, other: string): string {
  const [words, otherWords] = [name, other].map((text) => text.split(/([A-Za-z0-9]+)/)) as [string[], string[]];
  const first = words.findIndex((word, index) => word !== otherWords[index]);
  const last = words.findLastIndex((word, index) => word !== otherWords.at(index - words.length));
  return `${words.slice(0, first).join('')}*${words.slice(Math.max(first, last) + 1).join('')}`;
}

function areOfOneSeries(left: Draw, right: Draw): boolean {
  return left.loop !== undefined && left.loop === right.loop && left.request.family === right.request.family;
}

/** Where to bisect: as near the middle as can be without parting the draws of a loop, unless there is no other way. */
function cutOf(draws: readonly Draw[]): number {
  const half = draws.length >> 1;
  const isBorder = (at: number): boolean =>
    at > 0 && at < draws.length && !areOfOneSeries(draws[at - 1] as Draw, draws[at] as Draw);
  for (let distance = 0; distance <= half; distance++) {
    const border = [half - distance, half + distance].find(isBorder);
    if (border) return border;
  }
  return half;
}

/** Finds where draws land by rendering again with other values for them, and seeing what changes. */
export class Prober {
  /** Names of objects and fields that hold a drawn value, and what to call them instead. */
  readonly renamed = new Map<string, string>();
  readonly #changesByDraw = new Map<Draw, Change[]>();
  readonly #pass: Pass;
  readonly #renderer: Renderer;

  constructor(pass: Pass, renderer: Renderer) {
    this.#pass = pass;
    this.#renderer = renderer;
  }

  /** Bisects the draws until each group changes nothing or counts as one value. Draws that reach no object are left out. */
  async locate(draws: readonly Draw[]): Promise<[Draw, Change[]][]> {
    const changes = await this.#changesWith(draws);
    if (changes.length === 0) return [];
    if (draws.length === 1 || (await this.#landTogether(draws, changes))) return draws.map((draw) => [draw, changes]);
    const cut = cutOf(draws);
    return [...(await this.locate(draws.slice(0, cut))), ...(await this.locate(draws.slice(cut)))];
  }

  /** The digits of a key reach several fields if the key is copied, or its Secret has a checksum. */
  async #landTogether(draws: readonly Draw[], changes: readonly Change[]): Promise<boolean> {
    if (draws.length <= MOST_SEPARATE_DRAWS) return false;
    if (changes.length === 1) return true;
    const [first, last] = [draws[0], draws.at(-1)] as [Draw, Draw];
    const changesAll = async (draw: Draw): Promise<boolean> =>
      sameJson((await this.#changesWith([draw])).map(placeOf), changes.map(placeOf));
    return draws.every((draw) => areOfOneSeries(first, draw)) && (await changesAll(first)) && changesAll(last);
  }

  async #changesWith(draws: readonly Draw[]): Promise<Change[]> {
    const alone = draws.length === 1 ? draws[0] : undefined;
    const known = alone && this.#changesByDraw.get(alone);
    if (known) return known;
    let changes: Change[] = [];
    const probes = draws.some(({ request }) => request.isCoarse) ? PROBES_OF_COARSE_DRAWS : 1;
    for (let probe = 0; probe < probes && changes.length === 0; probe++) changes = await this.#changes(draws, probe);
    if (alone) this.#changesByDraw.set(alone, changes);
    return changes;
  }

  async #changes(draws: readonly Draw[], number: number): Promise<Change[]> {
    const answers = new Map<string, Answer>();
    for (const { call, material } of this.#pass.drawer.draws.values()) answers.set(call, { made: material });
    for (const { call, material } of draws) answers.set(call, { probe: { number, avoid: material.text } });
    try {
      const { files } = await this.#renderer.render(answers);
      return this.#pass.files.flatMap((file, index) => {
        const other = files[index];
        if (!other || other.text === file.text) return [];
        const [before, after] = [file, other].map(({ objects }) =>
          objects().map(({ object }) => fieldsOf(object, this.#renderer.namespace)),
        ) as [Field[][], Field[][]];
        if (before.length !== after.length) return [wholly(file.name)];
        return before.flatMap((fields, at) => this.#compare(fields, after[at] ?? []));
      });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.#renderer.checkTime();
      // The chart fails with another value, so this one matters.
      return [wholly('chart')];
    }
  }

  #compare(fields: Field[], others: Field[]): Change[] {
    const object = fields[0]?.object ?? '';
    this.#rename(object, others[0]?.object ?? '');
    if (fields.length !== others.length) return [wholly(object)];
    return fields.flatMap((field, index) => {
      const other = others[index] as Field;
      this.#rename(field.field, other.field);
      return field.text === other.text && field.field === other.field ? [] : [{ ...field, other: other.text }];
    });
  }

  #rename(name: string, other: string): void {
    if (name !== other && !this.renamed.has(name)) this.renamed.set(name, maskDifference(name, other));
  }
}

function wholly(object: string): Change {
  return { object, field: '', text: '', other: '' };
}
