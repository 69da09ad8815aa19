#!/usr/bin/env node
// The compile cache only serves modules that load after it is switched on.
require('node:module').enableCompileCache?.();
import('./main.mjs');
