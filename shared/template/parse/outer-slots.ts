import type { Block, Expression, Statement } from './syntax.ts';

function statementsOf(...blocks: (Block | undefined)[]): Statement[] {
  return blocks.flatMap((block) => block?.statements ?? []);
}

function childrenOf(node: Statement | Expression): (Statement | Expression)[] {
  switch (node.kind) {
    case 'if':
    case 'with':
    case 'range':
      return [node.subject, ...statementsOf(node.body, node.otherwise)];
    case 'action':
      return [node.expression];
    case 'template':
      return node.argument ? [node.argument] : [];
    case 'call':
      return node.args;
    case 'fields':
      return [node.receiver, ...node.args];
    case 'assignment':
      return [node.value];
    case 'group':
      return [node.inner];
    case 'sequence':
      return [node.first, node.second];
    default:
      return [];
  }
}

/** The variables from outside that a statement reads. Undefined if it may set one that is in view after it. */
export function outerSlotsOf(statement: Statement): number[] | undefined {
  const [declared, assigned, read] = [new Set<number>(), new Set<number>(), new Set<number>()];
  const pending: (Statement | Expression)[] = [statement];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.kind === 'variable') read.add(node.slot);
    if (node.kind === 'sequence') for (const slot of node.first.slots) declared.add(slot);
    // Only a control structure ends the life of what is declared in it.
    if (node.kind === 'assignment') {
      for (const slot of node.slots) (node.declares && 'body' in statement ? declared : assigned).add(slot);
    }
    for (const child of childrenOf(node)) pending.push(child);
  }
  const isOwn = (slot: number): boolean => declared.has(slot);
  return [...assigned].every(isOwn) ? [...read].filter((slot) => !isOwn(slot)) : undefined;
}
