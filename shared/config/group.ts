/** The API group of Target and ClusterProfile. */
export const API_GROUP = 'lading';

export const API_VERSION = `${API_GROUP}/v1`;
