import pMap from 'p-map';
import { pagesOf } from './listing.ts';
import type { Entry, Store } from './ports.ts';

const RANGES_IN_FLIGHT = 8;

/**
 * Visits every page of a listing. A page can only be asked for after the one before it, so a listing of millions is
 * cut at the given keys, and the ranges between them are listed side by side.
 */
export async function visitPages(
  store: Store,
  prefix: string,
  cuts: readonly string[],
  visit: (page: Entry[]) => Promise<unknown>,
): Promise<void> {
  const starts = [undefined, ...cuts.toSorted()];
  const visitRange = async (after: string | undefined, index: number): Promise<void> => {
    const last = starts[index + 1];
    for await (const page of pagesOf(store, prefix, { after })) {
      const inRange = last === undefined ? page : page.filter(({ key }) => key <= last);
      await visit(inRange);
      if (inRange.length < page.length) return;
    }
  };
  await pMap(starts, visitRange, { concurrency: RANGES_IN_FLIGHT });
}
