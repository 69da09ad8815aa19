import { MIB } from '../base/limits.ts';
import { builtins } from './builtins.ts';
import { compileBlock } from './exec/compile-block.ts';
import { compileExpression } from './exec/compile-expression.ts';
import type { Context, Render } from './exec/context.ts';
import { reported } from './failure.ts';
import { Cursor } from './parse/cursor.ts';
import { parseTemplates } from './parse/parse-templates.ts';
import type { Definition } from './parse/syntax.ts';
import { Vocabulary } from './parse/vocabulary.ts';
import type { ParsedText, Template, Templates } from './run.ts';
import type { FunctionTable, Operand } from './value.ts';

/** How much text that arrives at run time stays parsed. */
const TEXT_CACHE_LENGTH = 4 * MIB;

/** It is compiled when it first runs, and so is each of its branches. */
function templateOf({ body, slotCount, isBlank }: Definition, context: Context): Template {
  let compiled: Render | undefined;
  return {
    isBlank,
    render(dot, run) {
      compiled ??= context.compileBlock(body);
      const variables: Operand[] = new Array(slotCount);
      variables[0] = dot;
      return compiled(dot, variables, run);
    },
  };
}

export interface TemplateOptions {
  /** Field names match keys regardless of case, and any field of a missing key is missing too. Default: false. */
  looseFields?: boolean;
}

/** Templates that can call each other. It holds nothing of any run, so one set serves every target. */
export class TemplateSet implements Templates {
  private readonly vocabulary: Vocabulary;
  private readonly looseFields: boolean;
  private readonly templates = new Map<string, Template>();
  private readonly texts = new Map<string, ParsedText>();
  private textsLength = 0;
  private operandCount = 0;

  /** The functions come on top of Go's built-in ones, and may replace them. */
  constructor(functions: FunctionTable, { looseFields = false }: TemplateOptions = {}) {
    this.vocabulary = new Vocabulary(new Map([...Object.entries(builtins), ...Object.entries(functions)]));
    this.looseFields = looseFields;
  }

  /** Adds a file as a template, and all that it defines. The last definition that is not blank wins. */
  add(file: string, text: string): void {
    try {
      const cursor = new Cursor({ file, text }, this.operandCount);
      const { main, defined } = this.parse(cursor, this.vocabulary);
      this.operandCount = cursor.operandCount;
      this.define(file, main);
      for (const [name, template] of defined) this.define(name, template);
    } catch (error) {
      throw reported(error, file);
    }
  }

  has(name: string): boolean {
    return this.templates.has(name);
  }

  get(name: string): Template | undefined {
    return this.templates.get(name);
  }

  /** Parses text without adding it to the set. */
  parseText(text: string): ParsedText {
    let parsed = this.texts.get(text);
    if (parsed) return parsed;
    parsed = this.parse(new Cursor({ text }, 0), new Vocabulary(this.vocabulary.functions));
    this.textsLength += text.length;
    if (this.textsLength > TEXT_CACHE_LENGTH) {
      this.texts.clear();
      this.textsLength = 0;
    } else {
      this.texts.set(text, parsed);
    }
    return parsed;
  }

  private define(name: string, template: Template): void {
    if (!template.isBlank || !this.has(name)) this.templates.set(name, template);
  }

  private parse(cursor: Cursor, vocabulary: Vocabulary): ParsedText {
    const context: Context = {
      source: cursor.source,
      looseFields: this.looseFields,
      compileBlock: (block) => compileBlock(block, context),
      compileExpression: (node) => compileExpression(node, context),
    };
    const { main, definitions } = parseTemplates(cursor, vocabulary);
    const defined = new Map<string, Template>();
    for (const [name, definition] of definitions) defined.set(name, templateOf(definition, context));
    return { main: templateOf(main, context), defined };
  }
}
