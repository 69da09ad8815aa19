/** After this many deliveries SQS moves a message to the dead-letter queue: `maxReceiveCount` in infra/queues.yml. */
export const MAX_DELIVERIES = 5;
