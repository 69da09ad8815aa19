// Preloaded into the command. A process that runs out of memory never gets here.
process.on('exit', () => require('node:fs').writeFileSync(process.env.PEAK_FILE, `${process.resourceUsage().maxRSS}`));
