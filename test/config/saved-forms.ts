/** The same YAML as editors and shells save it, as pairs of a description and bytes. */
export function savedForms(text) {
  const windows = `\ufeff${text.replaceAll('\n', '\r\n')}`;
  return [
    ['CRLF and a byte order mark', Buffer.from(windows)],
    ['UTF-16', Buffer.from(windows, 'utf16le')],
    ['empty documents', Buffer.from(`---\n# nothing\n---\n${text}\n---\n---\n`)],
    ['tabs after its colons', Buffer.from(text.replace(/^( *\w+): /gm, '$1:\t'))],
  ];
}
