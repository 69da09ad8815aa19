import { GENERATORS } from './generated-bundles.ts';
import { cpuMs, LADING, median, peakMb, printTable, scratchFolder } from './measure.ts';

const SIZE = 400;

export function benchGrowth(): void {
  const rows = Object.entries(GENERATORS).map(([format, generate]) => {
    const [least, small, large] = [1, SIZE, SIZE * 10].map((size) => {
      const args = ['render', scratchFolder(generate(size))];
      return { ms: median(() => cpuMs([...LADING, ...args]), 3), mb: peakMb(args) };
    });
    const cells = (unit: 'ms' | 'mb'): string => [least, small, large].map((run) => run?.[unit].toFixed(0)).join(' / ');
    return { format, 'CPU ms': cells('ms'), 'peak MB': cells('mb') };
  });
  printTable(`One cold render of 1 / ${SIZE} / ${SIZE * 10} objects, files, node groups or kinds`, rows);
}
