import { Logger } from '@aws-lambda-powertools/logger';
import { Metrics, MetricUnit } from '@aws-lambda-powertools/metrics';
import middy, { type MiddyfiedHandler } from '@middy/core';
import type { Context } from 'aws-lambda';

/** One line of JSON for each entry. Events and messages are never logged, since they may hold values. */
export const logger = new Logger();

/** Printed in CloudWatch's embedded format. The one dimension, `service`, is the stack's name. */
const metrics = new Metrics({ namespace: 'lading' });

export function count(metric: string, amount = 1): void {
  metrics.addMetric(metric, MetricUnit.Count, amount);
}

/** A middy handler whose log lines name their invocation, and whose metrics are printed however it ends. */
export function observed<Event, Result>(
  handler: (event: Event, context: Context) => Promise<Result>,
): MiddyfiedHandler<Event, Result> {
  return middy<Event, Result>(handler)
    .before(({ context }) => logger.addContext(context))
    .after(printMetrics)
    .onError(printMetrics);
}

function printMetrics(): void {
  if (metrics.hasStoredMetrics()) metrics.publishStoredMetrics();
}
