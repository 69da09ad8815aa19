#!/usr/bin/env node
import { compileMain } from './compile-main.ts';

void compileMain(import.meta.dirname)
  .main(process.argv.slice(2))
  .then((code) => {
    process.exitCode = code;
  });
