import type { RenderedFile } from '../documents.ts';
import type { Answer, Drawer } from './draws.ts';

/** One run over all of a chart's templates. */
export interface Pass {
  files: RenderedFile[];
  drawer: Drawer;
}

/** Renders one target, as often as it takes to settle its generated values. */
export interface Renderer {
  namespace: string;
  /** Answers are by call. The pass adds those that it had to make. */
  render(answers: Map<string, Answer>): Promise<Pass>;
  /** Throws once all passes together have taken too long. */
  checkTime(): void;
}
