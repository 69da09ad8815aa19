import { sha256 } from '../../../base/text.ts';
import type { Loop, Value } from '../../../template/index.ts';
import type { Entropy } from '../../format.ts';
import type { Draw, DrawRequest } from './draw.ts';
import { holderGuesser } from './holders/guess-holder.ts';
import { holderOf } from './holders/holder.ts';
import { namesOfRound } from './holders/item-names.ts';
import type { KeptValue, Material } from './record.ts';
import { Traces } from './traces.ts';

/** The value that one call returns. It is kept between passes, so that each pass gets the same value. */
export interface Answer {
  kept?: KeptValue;
  made?: Material;
  isWanted?: boolean;
  /** Set to get any value but this one. */
  probe?: { number: number; avoid: string };
}

const TRIES_FOR_ANOTHER_VALUE = 32;

/** The draws of one pass over a chart's templates. */
export class Drawer {
  readonly draws = new Map<string, Draw>();
  readonly traces = new Traces();
  /** How often a function has asked to draw. */
  requests = 0;
  readonly #answers: Map<string, Answer>;
  readonly #entropy: Entropy;
  readonly #guessHolder: (loop: Loop) => string[];
  #file = '';
  #counts: Map<string, number> | undefined;

  constructor(answers: Map<string, Answer>, entropy: Entropy, values: Value) {
    this.#answers = answers;
    this.#entropy = entropy;
    this.#guessHolder = holderGuesser(values);
  }

  /** Each run of one file gets the same values, so the checksum of an included Secret is that of the real one. */
  inFile(file: string, render: () => string): string {
    const outerFile = this.#file;
    const outerCounts = this.#counts;
    this.#file = file;
    this.#counts = undefined;
    const text = render();
    this.#file = outerFile;
    this.#counts = outerCounts;
    return text;
  }

  /** Nothing is drawn until the result is called. */
  prepare(request: DrawRequest, loops: readonly Loop[]): () => Material {
    this.requests++;
    this.#counts ??= new Map();
    const named = loops.flatMap(namesOfRound);
    const holder = holderOf(named.length > 0 || request.isPiece ? named : loops.flatMap(this.#guessHolder));
    const kind = holder ? `${request.recipe} for ${holder}` : request.recipe;
    const count = (this.#counts.get(kind) ?? 0) + 1;
    this.#counts.set(kind, count);
    const call = `${this.#file} ${kind} #${count}`;
    const site = { call, holder, loop: loops.at(-1), request };
    let material: Material | undefined;
    return () => {
      material ??= this.#draw(site, request.input?.());
      return material;
    };
  }

  #draw(site: Omit<Draw, 'material'>, input: string | undefined): Material {
    const { call, request } = site;
    const earlier = this.draws.get(call)?.material;
    if (earlier) return isMadeFrom(earlier, input) ? earlier : this.#draw({ ...site, call: `${call}+` }, input);
    const answer = this.#answers.get(call) ?? {};
    this.#answers.set(call, answer);
    const known = [answer.kept?.material, answer.made].flatMap((each) => (each ? checked(each, request, input) : []));
    const usable = known.filter(({ isStandIn }) => !(isStandIn && answer.isWanted));
    const material =
      usable.find((each) => !each.found && isMadeFrom(each, input) && (request.fits?.(each) ?? true)) ??
      this.#make(request, answer, usable[0], input);
    const draw = { ...site, material };
    this.draws.set(call, draw);
    if (input !== undefined) this.traces.follow(input, material.text);
    this.traces.start(draw);
    return material;
  }

  #make(request: DrawRequest, answer: Answer, previous: Material | undefined, input: string | undefined): Material {
    const making = {
      entropy: this.#entropy,
      previous,
      isWanted: answer.isWanted ?? false,
      probe: answer.probe?.number,
    };
    let made = request.make(making);
    for (let tries = 0; made.text === answer.probe?.avoid && tries < TRIES_FOR_ANOTHER_VALUE; tries++) {
      made = request.make({ ...making, probe: undefined });
    }
    answer.made = madeFrom(made, input);
    return answer.made;
  }
}

function madeFrom(material: Material, input: string | undefined): Material {
  return input === undefined ? material : { ...material, input: sha256(material.text + input) };
}

/** A found value that its function accepts counts as made by it. One that it does not can still lend its key. */
function checked(material: Material, request: DrawRequest, input: string | undefined): Material {
  const accepted = material.found && (request.accept ? request.accept(material) : { text: material.text });
  return accepted ? madeFrom(accepted, input) : material;
}

function isMadeFrom(material: Material, input: string | undefined): boolean {
  return input === undefined || material.input === sha256(material.text + input);
}
