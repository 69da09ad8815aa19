export const configMap = (name, colour) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: ${name} }\ndata: { colour: ${colour} }\n`;

export const target = (name, spec = {}) =>
  JSON.stringify({
    apiVersion: 'lading/v1',
    kind: 'Target',
    metadata: { name },
    spec: { bundle: { name: 'shop', version: '*' }, ...spec },
  });

/** A bundle, and targets named `shop-0` and so on that follow it. */
export function fleet(size, spec = {}) {
  const names = Array.from({ length: size }, (_, index) => `shop-${index}`);
  return {
    'bundles/shop/1.0.0.yaml': configMap('settings', 'red'),
    ...Object.fromEntries(names.map((name) => [`targets/${name}.yaml`, target(name, spec)])),
  };
}
